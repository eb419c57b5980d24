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

struct Entry<'a> {
    out: Out,
    pools: &'a mut [Pool],
}

impl Entry<'_> {
    fn narrow(&mut self, table: Table, value: &[u8]) {
        self.out.bytes(&[self.pools[table as usize].index_of(value) as u8]);
    }

    /// Writes `slots` indices of values that are padded to `size`. An empty one is none, as are
    /// those past the last.
    fn wide(
        &mut self,
        table: Table,
        slots: usize,
        size: usize,
        values: impl IntoIterator<Item: AsRef<[u8]>>,
    ) {
        let values: Vec<_> = values.into_iter().collect();
        for slot in 0..slots {
            let value = values.get(slot).map(AsRef::as_ref).filter(|value| !value.is_empty());
            let padded = value.map(|value| [value, &vec![0xff; size - value.len()]].concat());
            self.out.u16(padded.map_or(0xffff, |it| self.pools[table as usize].index_of(&it)));
        }
    }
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
    e.narrow(Table::Cull, &[0, 0, 0, material.cull]);
    e.narrow(Table::ChannelCount, &[channels.len() as u8]);
    e.narrow(Table::TexGenCount, &[tex_gens.len() as u8]);
    e.narrow(Table::StageCount, &[stages.len() as u8]);
    e.narrow(Table::EarlyDepth, &[u8::from(material.is_early || material.alpha_test[0] == 7)]);
    e.narrow(Table::Depth, &[&material.depth[..], &[0xff]].concat());
    e.narrow(Table::Dither, &[1]);
    e.wide(Table::Colour, 2, 4, [material.colour; 2]);
    e.wide(Table::Channel, 4, 8, channels.as_flattened());
    if !is_mat2 {
        e.wide(Table::Ambient, 2, 4, [material.ambient; 2]);
        // No lights.
        e.out.pad(16);
    }
    let generators = (0..).zip(tex_gens).map(|(slot, &(source, matrix))| {
        let kind = match matrix {
            _ if source >= Material::FROM_CHANNEL => 10,
            matrix => u8::from(!matrix.is_some_and(|matrix| matrix.projects)),
        };
        [kind, source, if matrix.is_some() { 30 + 3 * slot } else { 60 }]
    });
    e.wide(Table::TexGen, 8, 4, generators);
    e.out.pad(16);
    let matrices = tex_gens.iter().map(|it| it.1.as_ref().map_or(Vec::new(), tex_matrix));
    e.wide(Table::TexMatrix, 10, 0x64, matrices);
    // Official files leave whatever was in memory in the post matrices and the last swap tables.
    e.out.bytes(&[0xcc, 0x01].repeat(20));
    e.wide(Table::Texture, 8, 2, material.maps.iter().map(|&map| (map as u16).to_be_bytes()));
    e.wide(Table::Konst, 4, 4, material.konsts);
    for part in 0..2 {
        let selectors: Vec<_> = stages.iter().map(|stage| stage.konst[part]).collect();
        e.out.bytes(&selectors).pad(16 - stages.len());
    }
    e.wide(Table::Order, 16, 4, stages.iter().map(|stage| stage.order));
    e.wide(Table::Register, 4, 8, material.registers.map(|it| it.map(i16::to_be_bytes).concat()));
    let combiners = stages.iter().map(|it| [&[0xff], &it.colour[..], &it.alpha].concat());
    e.wide(Table::Stage, 16, 20, combiners);
    e.wide(Table::SwapSelection, 16, 4, stages.iter().map(|_| [0, 0]));
    e.wide(Table::Swap, 4, 4, [[0, 1, 2, 3]]);
    e.out.bytes(&[0xfd; 24]);
    let mut fog = Out(vec![material.fog, 0]);
    fog.u16(320).f32s(&[0., 0., 0.1, 10_000.]).bytes(&[255; 4]).i16s(&[256; 10]);
    e.wide(Table::Fog, 1, 0x2c, [fog.0]);
    e.wide(Table::AlphaTest, 1, 8, [material.alpha_test]);
    e.wide(Table::Blend, 1, 4, [material.blend]);
    e.wide(Table::NbtScale, 1, 16, [&Out(vec![0]).pad(3).f32s(&[1.; 3]).0]);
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
