//! MAT3 and MAT2.

use super::material::{Material, TexMatrix};
use super::out::{Out, Pool};

/// The tables after the names, in the order of MAT3's offsets.
#[derive(Clone, Copy)]
#[rustfmt::skip]
enum Table {
    Cull = 1, Colour, ChannelCount, Channel, Ambient, Light, TexGenCount, TexGen,
    TexMatrix = 10, Texture = 12, Order, Register, Konst, StageCount, Stage, SwapSelection, Swap, Fog,
    AlphaTest, Blend, Depth, EarlyDepth, Dither, NbtScale,
}

const TABLES: usize = 27;

#[derive(Default)]
struct Entry<'a> {
    out: Out,
    pools: &'a mut [Pool],
}

impl Entry<'_> {
    fn narrow(&mut self, table: Table, value: &[u8]) -> &mut Self {
        self.out.bytes(&[self.pools[table as usize].index_of(value) as u8]);
        self
    }

    /// Writes `slots` indices, of which those past the values are none.
    fn wide(
        &mut self,
        table: Table,
        slots: usize,
        values: impl IntoIterator<Item = Option<Vec<u8>>>,
    ) -> &mut Self {
        for value in values.into_iter().chain(std::iter::repeat(None)).take(slots) {
            self.out.u16(value.map_or(0xffff, |value| self.pools[table as usize].index_of(&value)));
        }
        self
    }
}

/// The bytes, and padding up to `len`.
fn padded(bytes: &[u8], len: usize) -> Option<Vec<u8>> {
    Some([bytes, &vec![0xff; len - bytes.len()]].concat())
}

fn tex_matrix(matrix: &TexMatrix) -> Vec<u8> {
    let mut out = Out(vec![u8::from(!matrix.projects), matrix.mode]);
    out.pad(2).f32s(&[0.5; 3]).f32s(&matrix.scale).i16s(&[matrix.rotation]).pad(2);
    out.f32s(&matrix.translation).f32s(matrix.effect.as_flattened());
    out.0
}

fn entry(material: &Material, pools: &mut [Pool], is_mat2: bool) -> Vec<u8> {
    let Material { channels, tex_gens, stages, .. } = material;
    let mut e = Entry { out: Out(vec![if material.is_translucent { 4 } else { 1 }]), pools };
    e.narrow(Table::Cull, &[0, 0, 0, material.cull])
        .narrow(Table::ChannelCount, &[channels.len() as u8]);
    e.narrow(Table::TexGenCount, &[tex_gens.len() as u8])
        .narrow(Table::StageCount, &[stages.len() as u8]);
    e.narrow(Table::EarlyDepth, &[u8::from(material.alpha_test[0] == 7)]);
    e.narrow(Table::Depth, &[&material.depth[..], &[0xff]].concat()).narrow(Table::Dither, &[1]);
    e.wide(Table::Colour, 2, [material.colour; 2].map(|it| padded(&it, 4)));
    e.wide(Table::Channel, 4, channels.as_flattened().iter().map(|it| padded(it, 8)));
    if !is_mat2 {
        e.wide(Table::Ambient, 2, [material.ambient; 2].map(|it| padded(&it, 4))).wide(
            Table::Light,
            8,
            [],
        );
    }
    let generators = (0..).zip(tex_gens).map(|(slot, &(source, matrix))| {
        let kind = match matrix {
            _ if source >= Material::FROM_CHANNEL => 10,
            matrix => u8::from(!matrix.is_some_and(|matrix| matrix.projects)),
        };
        padded(&[kind, source, if matrix.is_some() { 30 + 3 * slot } else { 60 }], 4)
    });
    e.wide(Table::TexGen, 8, generators).out.pad(16);
    e.wide(
        Table::TexMatrix,
        10,
        tex_gens.iter().map(|(_, matrix)| matrix.as_ref().map(tex_matrix)),
    );
    // Official files leave whatever was in memory in the post matrices and the last swap tables.
    e.out.bytes(&[0xcc, 0x01].repeat(20));
    e.wide(
        Table::Texture,
        8,
        material.maps.iter().map(|&map| padded(&(map as u16).to_be_bytes(), 2)),
    );
    e.wide(Table::Konst, 4, material.konsts.map(|it| padded(&it, 4)));
    for part in 0..2 {
        e.out
            .bytes(&stages.iter().map(|stage| stage.konst[part]).collect::<Vec<_>>())
            .pad(16 - stages.len());
    }
    e.wide(Table::Order, 16, stages.iter().map(|stage| padded(&stage.order, 4)));
    e.wide(
        Table::Register,
        4,
        material.registers.map(|it| padded(it.map(i16::to_be_bytes).as_flattened(), 8)),
    );
    e.wide(
        Table::Stage,
        16,
        stages.iter().map(|it| padded(&[&[0xff], &it.colour[..], &it.alpha].concat(), 20)),
    );
    e.wide(Table::SwapSelection, 16, stages.iter().map(|_| padded(&[0, 0], 4)));
    e.wide(Table::Swap, 4, [padded(&[0, 1, 2, 3], 4)]).out.bytes(&[0xfd; 24]);
    let mut fog = Out(vec![material.fog, 0]);
    fog.u16(320).f32s(&[0., 0., 0.1, 10_000.]).bytes(&[255; 4]).i16s(&[256; 10]);
    e.wide(Table::Fog, 1, [Some(fog.0)]).wide(
        Table::AlphaTest,
        1,
        [padded(&material.alpha_test, 8)],
    );
    let mut scale = Out(vec![0]);
    scale.pad(3).f32s(&[1.; 3]);
    e.wide(Table::Blend, 1, [padded(&material.blend, 4)]).wide(Table::NbtScale, 1, [Some(scale.0)]);
    e.out.0
}

fn put_indirect(out: &mut Out, material: &Material) {
    let used = u8::from(material.indirect.is_some());
    let order = material.indirect.map_or([0xff; 2], |it| [it.coordinate, it.map]);
    out.bytes(&[used, used]).pad(2).bytes(&order).pad(14);
    let (rows, exponent) =
        material.indirect.map_or(([[0.; 3]; 2], 0), |it| (it.matrix, it.exponent));
    for _ in 0..3 {
        out.f32s(rows.as_flattened()).bytes(&exponent.to_be_bytes()).pad(3);
    }
    out.bytes(&[0, 0, 0xff, 0xff].repeat(4));
    for stage in 0..16 {
        out.bytes(&material.stages.get(stage).map_or([0; 9], |stage| stage.indirect)).pad(3);
    }
}

pub(super) fn block(materials: &[Material], is_mat2: bool) -> Vec<u8> {
    let mut pools: Vec<Pool> = (0..TABLES).map(|_| Pool::default()).collect();
    let mut entries = Pool::default();
    let remap: Vec<_> =
        materials.iter().map(|it| entries.index_of(&entry(it, &mut pools, is_mat2))).collect();
    let lacks = |table: &usize| {
        is_mat2 && [0, Table::Ambient as usize, Table::Light as usize].contains(table)
    };
    let tables: Vec<_> = (0..TABLES).filter(|table| !lacks(table)).collect();

    let mut out = Out::block(if is_mat2 { "MAT2" } else { "MAT3" });
    let offsets = out.u16(materials.len()).pad(2).offsets(3 + tables.len());
    out.table(offsets, 4).bytes(&entries.bytes);
    remap.into_iter().fold(out.table(offsets + 4, 4), Out::u16);
    let names_at = out.table(offsets + 8, 4).0.len();
    out.names(materials.iter().map(|material| material.name.as_str()));
    for (at, table) in (offsets + 12..).step_by(4).zip(tables) {
        if table == 0 && materials.iter().any(|material| material.indirect.is_some()) {
            out.table(at, 4);
            materials.iter().for_each(|material| put_indirect(&mut out, material));
        } else if table == 0 {
            // This is how official files say that there is no indirect table.
            out.set(at, names_at);
        } else if pools[table].len() > 0 {
            out.table(at, 4).bytes(&pools[table].bytes);
        }
    }
    out.finish()
}
