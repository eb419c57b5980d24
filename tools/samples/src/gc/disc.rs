//! A GameCube disc, in the forms in which people keep one.

use super::tree::put_file_system;
use super::{align, set_word, shift_jis};

const BLOCK: usize = 0x8000;
const BI2: usize = 0x440;
const APPLOADER: usize = 0x2440;
/// After an apploader of 32 bytes, each instruction of which returns.
const APPLOADER_END: usize = APPLOADER + 0x40;
const RETURN: [u8; 4] = [0x4e, 0x80, 0x00, 0x20];
const DOL: usize = 0x2500;

#[derive(Clone)]
pub struct Disc {
    /// Six letters or digits: the game's four and the maker's two.
    pub game_code: String,
    pub title: String,
    pub dol: Vec<u8>,
    /// Paths below `files/`. One that ends in `/` makes an empty folder.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Disc {
    /// The image and where its file table is. The Wii stores offsets divided by a `unit` of 4.
    pub(super) fn lay_out(&self, unit: usize) -> (Vec<u8>, std::ops::Range<usize>) {
        let mut out = vec![0; DOL];
        out[..6].copy_from_slice(self.game_code.as_bytes());
        set_word(&mut out, 0x1c, 0xc233_9f3d);
        let title = shift_jis(&self.title);
        out[0x20..0x60][..title.len()].copy_from_slice(&title);
        let region = match out[3] {
            b'J' => 0,
            b'E' => 1,
            _ => 2,
        };
        set_word(&mut out, BI2 + 4, 0x0180_0000);
        set_word(&mut out, BI2 + 0x18, region);
        out[APPLOADER..][..10].copy_from_slice(b"2001/09/14");
        set_word(&mut out, APPLOADER + 0x10, 0x8120_0000);
        set_word(&mut out, APPLOADER + 0x14, 0x20);
        out[APPLOADER + 0x20..APPLOADER_END].copy_from_slice(&RETURN.repeat(8));
        out.extend(&self.dol);
        let table = align(&mut out, 0x100);
        let size = put_file_system(&mut out, &self.files, unit);
        for (at, value) in [(0x420, DOL), (0x424, table), (0x428, size), (0x42c, size)] {
            set_word(&mut out, at, value / unit);
        }
        align(&mut out, BLOCK);
        (out, table..table + size)
    }

    /// The flat image, trimmed after its last file.
    pub fn iso(&self) -> Vec<u8> {
        self.lay_out(1).0
    }

    /// NKit leaves a disc with no junk, as this has none, and marks its header.
    pub fn nkit_iso(&self) -> Vec<u8> {
        let mut out = self.iso();
        out[0x200..0x208].copy_from_slice(b"NKIT v01");
        set_word(&mut out, 0x210, 1_459_978_240);
        out
    }

    pub fn ciso(&self) -> Vec<u8> {
        let mut out = [*b"CISO", (BLOCK as u32).to_le_bytes()].concat();
        out.resize(0x8000, 0);
        for (index, block) in self.iso().chunks(BLOCK).enumerate() {
            if block.iter().any(|&byte| byte != 0) {
                out[8..0x8000][index] = 1;
                out.extend(block);
            }
        }
        out
    }

    pub fn gcz(&self) -> Vec<u8> {
        let image = self.iso();
        let (mut starts, mut sums, mut data) = (Vec::new(), Vec::new(), Vec::new());
        for block in image.chunks(BLOCK) {
            let packed = miniz_oxide::deflate::compress_to_vec_zlib(block, 6);
            let (stored, raw) =
                if packed.len() < BLOCK { (&packed[..], 0) } else { (block, 1 << 63) };
            starts.extend((data.len() as u64 | raw).to_le_bytes());
            sums.extend(miniz_oxide::mz_adler32_oxide(1, stored).to_le_bytes());
            data.extend(stored);
        }
        let magic = [0xb10b_c001_u32, 0].map(u32::to_le_bytes).concat();
        let sizes = [data.len(), image.len()].map(|size| (size as u64).to_le_bytes()).concat();
        let blocks = [BLOCK, image.len() / BLOCK].map(|size| (size as u32).to_le_bytes()).concat();
        [magic, sizes, blocks, starts, sums, data].concat()
    }

    /// The files under `sys/` and `files/`, as Dolphin extracts them. Empty folders are left out.
    pub fn extracted(&self) -> Vec<(String, Vec<u8>)> {
        let (image, table) = self.lay_out(1);
        let system = [
            ("boot.bin", &image[..BI2]),
            ("bi2.bin", &image[BI2..APPLOADER]),
            ("apploader.img", &image[APPLOADER..APPLOADER_END]),
            ("main.dol", &self.dol),
            ("fst.bin", &image[table]),
        ];
        let system = system.map(|(name, bytes)| (format!("sys/{name}"), bytes.to_vec()));
        let files = self.files.iter().filter(|(path, _)| !path.ends_with('/'));
        let files = files.map(|(path, bytes)| (format!("files/{path}"), bytes.clone()));
        system.into_iter().chain(files).collect()
    }
}

/// An executable with these data sections, each a load address and its bytes, and code that returns.
pub fn dol(sections: &[(u32, Vec<u8>)]) -> Vec<u8> {
    const ENTRY: u32 = 0x8000_3100;
    assert!(sections.len() <= 11, "a DOL has 11 data sections");
    let mut out = vec![0; 0x100];
    set_word(&mut out, 0xe0, ENTRY as usize);
    let code = (ENTRY, RETURN.repeat(8));
    for (slot, (address, bytes)) in [(0, &code)].into_iter().chain((7..).zip(sections)) {
        let start = out.len();
        out.extend(bytes);
        let size = align(&mut out, 32) - start;
        for (table, value) in [(0, start), (0x48, *address as usize), (0x90, size)] {
            set_word(&mut out, table + 4 * slot, value);
        }
    }
    out
}
