//! Animations. Nine tracks are scale, rotation and translation along each axis in turn.

use super::out::{Out, file};

/// A track: each key's time, value and tangent. One key is a constant.
#[derive(Clone, Default)]
pub struct Keys(pub Vec<[f32; 3]>);

impl Keys {
    pub fn constant(value: f32) -> Self {
        Self(vec![[0., value, 0.]])
    }

    /// A straight line from frame 0 to `end`.
    pub fn ramp(end: f32, from: f32, to: f32) -> Self {
        let slope = (to - from) / end;
        Self(vec![[0., from, slope], [end, to, slope]])
    }

    /// Follows `curve`, which is given the frame, with a key every `step` frames up to `end`.
    pub fn along(end: u16, step: usize, curve: impl Fn(f32) -> f32) -> Self {
        let frames = (0..=end).step_by(step).map(f32::from);
        let keys: Vec<_> =
            frames.map(|at| [at, curve(at), curve(at + 0.5) - curve(at - 0.5)]).collect();
        if keys.iter().all(|key| key[1] == keys[0][1]) {
            Self::constant(keys[0][1])
        } else {
            Self(keys)
        }
    }

    /// The nine tracks of something that stays at `translation`.
    pub fn still(translation: [f32; 3]) -> [Self; 9] {
        std::array::from_fn(|n| Self::constant([1., 0., translation[n / 3]][n % 3]))
    }
}

/// What every animation's header holds. Its methods write the files.
#[derive(Clone, Copy)]
pub struct Timing {
    pub loop_mode: u8,
    pub duration: u16,
    /// Stored rotations are shifted left by this.
    pub rotation_shift: u8,
}

/// The pools of one file, each with the bytes in one of its values.
struct Pools(Vec<(usize, Vec<f32>)>);

impl Pools {
    fn of(sizes: &[usize]) -> Self {
        Self(sizes.iter().map(|&size| (size, Vec::new())).collect())
    }

    fn put_values(&mut self, out: &mut Out, pool: usize, count: usize, values: &[f32]) {
        out.u16(count).u16(self.0[pool].1.len());
        self.0[pool].1.extend(values);
    }

    /// The tracks take `pools` in turn.
    fn put_tracks(&mut self, out: &mut Out, pools: std::ops::Range<usize>, tracks: &[Keys]) {
        for (Keys(keys), pool) in tracks.iter().zip(pools.cycle()) {
            let values = if let [key] = &keys[..] { &key[1..2] } else { keys.as_flattened() };
            self.put_values(out, pool, keys.len(), values);
            out.u16(0);
        }
    }

    fn put_lengths(&self, out: &mut Out) {
        self.0.iter().fold(out, |out, (_, values)| out.u16(values.len()));
    }

    fn put(&self, out: &mut Out, first_offset: usize) {
        for (at, (size, values)) in (first_offset..).step_by(4).zip(&self.0) {
            values.iter().fold(out.table(at, 4), |out, &value| match size {
                4 => out.f32s(&[value]),
                2 => out.i16s(&[value.round() as i16]),
                _ => out.bytes(&[value as u8]),
            });
        }
    }
}

/// The stale indices, and the names that really bind.
fn put_materials<'a>(
    out: &mut Out,
    offsets: [usize; 2],
    names: impl ExactSizeIterator<Item = &'a str>,
) {
    out.table(offsets[0], 4).counting(names.len()).table(offsets[1], 4).names(names);
}

impl Timing {
    pub fn repeating(duration: u16) -> Self {
        Self { loop_mode: 2, duration, rotation_shift: 0 }
    }

    fn start(self, tag: &str) -> Out {
        let mut out = Out::block(tag);
        let shift = if matches!(tag, "ANK1" | "TTK1") { self.rotation_shift } else { 0xff };
        out.bytes(&[self.loop_mode, shift])
            .pad(if tag == "PAK1" { 2 } else { 0 })
            .u16(self.duration.into());
        out
    }

    /// A block that is a count, the pools' lengths, the entries' offset and then the pools'.
    fn simple(self, tag: &str, count: usize, entries: &Out, pools: &Pools) -> Vec<u8> {
        let mut out = self.start(tag);
        pools.put_lengths(out.u16(count));
        let offsets = out.offsets(1 + pools.0.len());
        pools.put(out.table(offsets, 32).bytes(&entries.0), offsets + 4);
        out.finish()
    }

    pub fn bck(self, joints: &[[Keys; 9]]) -> Vec<u8> {
        let (mut entries, mut pools) = (Out::default(), Pools::of(&[4, 2, 4]));
        joints.iter().for_each(|tracks| pools.put_tracks(&mut entries, 0..3, tracks));
        file("J3D1bck1", &[self.simple("ANK1", joints.len(), &entries, &pools)])
    }

    /// Each track has a value for every frame.
    pub fn bca(self, joints: &[[Vec<f32>; 9]]) -> Vec<u8> {
        let (mut entries, mut pools) = (Out::default(), Pools::of(&[4, 2, 4]));
        for (track, values) in joints.as_flattened().iter().enumerate() {
            pools.put_values(&mut entries, track % 3, values.len(), values);
        }
        file("J3D1bca1", &[self.simple("ANF1", joints.len(), &entries, &pools)])
    }

    /// The weight of each blend shape. The header does not count them.
    pub fn blk(self, weights: &[Keys]) -> Vec<u8> {
        let (mut entries, mut pools) = (Out::default(), Pools::of(&[4]));
        pools.put_tracks(&mut entries, 0..1, weights);
        file("J3D1blk1", &[self.simple("CLK1", 1, entries.align(32), &pools)])
    }

    /// The weight of each blend shape in every frame.
    pub fn bla(self, weights: &[Vec<f32>]) -> Vec<u8> {
        let (mut entries, mut pools) = (Out::default(), Pools::of(&[4]));
        weights.iter().for_each(|values| pools.put_values(&mut entries, 0, values.len(), values));
        file("J3D1bla1", &[self.simple("CLF1", 1, entries.align(32), &pools)])
    }

    /// For each shape, whether it shows in every frame.
    pub fn bva(self, shapes: &[Vec<bool>]) -> Vec<u8> {
        let (mut entries, mut pools) = (Out::default(), Pools::of(&[1]));
        for frames in shapes {
            let values: Vec<_> = frames.iter().map(|&shows| f32::from(shows)).collect();
            pools.put_values(&mut entries, 0, values.len(), &values);
        }
        file("J3D1bva1", &[self.simple("VAF1", shapes.len(), &entries, &pools)])
    }

    /// Each entry is a material, its matrix's slot, and the tracks for S, T and Q.
    pub fn btk(self, matrices: &[(&str, u8, [Keys; 9])]) -> Vec<u8> {
        let (mut entries, mut pools) = (Out::default(), Pools::of(&[4, 2, 4]));
        matrices.iter().for_each(|(.., tracks)| pools.put_tracks(&mut entries, 0..3, tracks));
        let mut out = self.start("TTK1");
        pools.put_lengths(out.u16(3 * matrices.len()));
        let offsets = out.offsets(18);
        // Official files leave a stale address where the Maya flag goes.
        out.u32(0x8015_14a8).table(offsets, 4).bytes(&entries.0);
        put_materials(&mut out, [offsets + 4, offsets + 8], matrices.iter().map(|it| it.0));
        out.table(offsets + 12, 4).bytes(&matrices.iter().map(|it| it.1).collect::<Vec<_>>());
        pools.put(out.table(offsets + 16, 4).f32s(&vec![0.5; 3 * matrices.len()]), offsets + 20);
        file("J3D1btk1", &[out.finish()])
    }

    /// Each entry is a material, which of C0 to C2 or K0 to K3, and the tracks for RGBA.
    pub fn brk(
        self,
        registers: &[(&str, u8, [Keys; 4])],
        konsts: &[(&str, u8, [Keys; 4])],
    ) -> Vec<u8> {
        let (mut tables, mut pools) = ([Out::default(), Out::default()], Pools::of(&[2; 8]));
        for (n, entries) in [registers, konsts].into_iter().enumerate() {
            for (_, target, tracks) in entries {
                pools.put_tracks(&mut tables[n], 4 * n..4 * n + 4, tracks);
                tables[n].bytes(&[*target]).pad(3);
            }
        }
        let mut out = self.start("TRK1");
        pools.put_lengths(out.u16(registers.len()).u16(konsts.len()));
        let offsets = out.offsets(14);
        for (n, entries) in
            [registers, konsts].into_iter().enumerate().filter(|it| !it.1.is_empty())
        {
            let at = offsets + 4 * n;
            put_materials(
                out.table(at, 4).bytes(&tables[n].0),
                [at + 8, at + 16],
                entries.iter().map(|it| it.0),
            );
        }
        pools.put(&mut out, offsets + 24);
        file("J3D1brk1", &[out.finish()])
    }

    pub fn bpk(self, colours: &[(&str, [Keys; 4])]) -> Vec<u8> {
        let (mut entries, mut pools) = (Out::default(), Pools::of(&[2; 4]));
        colours.iter().for_each(|(_, tracks)| pools.put_tracks(&mut entries, 0..4, tracks));
        let mut out = self.start("PAK1");
        pools.put_lengths(out.u16(colours.len()));
        let offsets = out.offsets(7);
        pools.put(out.table(offsets, 32).bytes(&entries.0), offsets + 12);
        put_materials(&mut out, [offsets + 4, offsets + 8], colours.iter().map(|it| it.0));
        file("J3D1bpk1", &[out.finish()])
    }

    /// Each entry is a material, its map, and a texture for every frame.
    pub fn btp(self, swaps: &[(&str, u8, Vec<u16>)]) -> Vec<u8> {
        let (mut entries, mut pools) = (Out::default(), Pools::of(&[2]));
        for (_, map, textures) in swaps {
            let values: Vec<_> = textures.iter().map(|&texture| f32::from(texture)).collect();
            pools.put_values(&mut entries, 0, values.len(), &values);
            entries.bytes(&[*map]).pad(3);
        }
        let mut out = self.start("TPT1");
        pools.put_lengths(out.u16(swaps.len()));
        let offsets = out.offsets(4);
        pools.put(out.table(offsets, 4).bytes(&entries.0), offsets + 4);
        put_materials(&mut out, [offsets + 8, offsets + 12], swaps.iter().map(|it| it.0));
        file("J3D1btp1", &[out.finish()])
    }
}
