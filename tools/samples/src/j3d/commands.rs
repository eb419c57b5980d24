//! MDL3, the block that makes a BDL of a BMD.

use super::Model;
use super::out::Out;

impl Model {
    /// As a BDL in which each material's list of commands is empty.
    pub fn to_blank_bdl(&self) -> Vec<u8> {
        let (mut out, count) = (Out::block("MDL3"), self.materials.len());
        let offsets = out.u16(count).pad(2).offsets(6);
        out.table(offsets, 32);
        let lists = (8 * count).next_multiple_of(32);
        (0..count).fold(&mut out, |out, index| out.u32(lists - 8 * index).u32(32));
        out.bytes(&vec![0; lists - 8 * count + 32]);
        for (table, stride) in [(4, 16), (8, 8), (12, 1)] {
            out.table(offsets + table, 4).bytes(&vec![0; stride * count]);
        }
        out.table(offsets + 16, 4).counting(count);
        out.table(offsets + 20, 4).names(self.materials.iter().map(|it| it.name.as_str()));

        let mut file = self.to_bytes();
        let textures = file.len() - super::texture::block(&self.textures).len();
        file.splice(textures..textures, out.finish());
        let header = [*b"bdl4", (file.len() as u32).to_be_bytes(), 9_u32.to_be_bytes()];
        file[4..16].copy_from_slice(header.as_flattened());
        file
    }
}
