//! Writing COB scripts, a statement at a time.

use crate::put::Put;

/// A degree, as the script compiler has it.
const DEGREE: f32 = 182.0;

#[derive(Clone, Copy)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// Angles are in degrees, distances in world units and speeds in those a second.
#[derive(Clone, Default)]
pub struct Cob {
    version: u32,
    statics: u32,
    code: Vec<u32>,
    routines: Vec<(String, usize)>,
    pieces: Vec<String>,
}

impl Cob {
    pub fn new(version: u32, statics: u32) -> Self {
        Self { version, statics, ..Self::default() }
    }

    /// A routine can only be started or called by those that come after it.
    pub fn routine(
        &mut self,
        name: &str,
        locals: usize,
        body: impl FnOnce(&mut Self),
    ) -> &mut Self {
        self.routines.push((name.to_owned(), self.code.len()));
        self.words(&vec![0x1002_2000; locals]);
        body(self);
        self.push(1).words(&[0x1006_5000])
    }

    pub fn words(&mut self, words: &[u32]) -> &mut Self {
        self.code.extend(words);
        self
    }

    pub fn push(&mut self, value: i32) -> &mut Self {
        self.words(&[0x1002_1001, value as u32])
    }

    fn angle(&mut self, degrees: f32) -> &mut Self {
        self.push((degrees * DEGREE) as i32)
    }

    fn distance(&mut self, units: f32) -> &mut Self {
        self.push((units * 65536.0) as i32)
    }

    fn on_piece(&mut self, word: u32, name: &str) -> &mut Self {
        let index = self.pieces.iter().position(|piece| piece == name).unwrap_or_else(|| {
            self.pieces.push(name.to_owned());
            self.pieces.len() - 1
        });
        self.words(&[word, index as u32])
    }

    fn on_axis(&mut self, word: u32, piece: &str, axis: Axis) -> &mut Self {
        self.on_piece(word, piece).words(&[axis as u32])
    }

    pub fn slide(&mut self, piece: &str, axis: Axis, to: f32, speed: f32) -> &mut Self {
        self.distance(speed).distance(to).on_axis(0x1000_1000, piece, axis)
    }

    pub fn slide_now(&mut self, piece: &str, axis: Axis, to: f32) -> &mut Self {
        self.distance(to).on_axis(0x1000_b000, piece, axis)
    }

    pub fn turn(&mut self, piece: &str, axis: Axis, to: f32, speed: f32) -> &mut Self {
        self.angle(speed).angle(to).on_axis(0x1000_2000, piece, axis)
    }

    /// Turns to `factor` times an argument.
    pub fn turn_by(
        &mut self,
        piece: &str,
        axis: Axis,
        local: u32,
        factor: i32,
        speed: f32,
    ) -> &mut Self {
        self.angle(speed).words(&[0x1002_1002, local]).push(factor).words(&[0x1003_3000]);
        self.on_axis(0x1000_2000, piece, axis)
    }

    pub fn wait_for_turn(&mut self, piece: &str, axis: Axis) -> &mut Self {
        self.on_axis(0x1001_1000, piece, axis)
    }

    pub fn spin(&mut self, piece: &str, axis: Axis, speed: f32, acceleration: f32) -> &mut Self {
        self.angle(acceleration).angle(speed).on_axis(0x1000_3000, piece, axis)
    }

    pub fn stop_spin(&mut self, piece: &str, axis: Axis, deceleration: f32) -> &mut Self {
        self.angle(deceleration).on_axis(0x1000_4000, piece, axis)
    }

    pub fn hide(&mut self, piece: &str) -> &mut Self {
        self.on_piece(0x1000_6000, piece)
    }

    pub fn emit(&mut self, piece: &str, kind: i32) -> &mut Self {
        self.push(kind).on_piece(0x1000_f000, piece)
    }

    pub fn explode(&mut self, piece: &str, flags: i32) -> &mut Self {
        self.push(flags).on_piece(0x1007_1000, piece)
    }

    pub fn sleep(&mut self, milliseconds: i32) -> &mut Self {
        self.push(milliseconds).words(&[0x1001_3000])
    }

    /// Ends the threads that last did this with `mask`.
    pub fn take_over(&mut self, mask: i32) -> &mut Self {
        self.push(mask).words(&[0x1006_7000]).push(mask).words(&[0x1006_8000])
    }

    pub fn call(&mut self, name: &str) -> &mut Self {
        let index = self.routines.iter().position(|routine| routine.0 == name);
        self.words(&[0x1006_2000, index.expect("a routine comes before its callers") as u32, 0])
    }

    pub fn for_ever(&mut self, body: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.code.len() as u32;
        body(self);
        self.words(&[0x1006_4000, start])
    }

    /// Runs `body` if a unit value is not 0.
    pub fn if_port(&mut self, port: i32, body: impl FnOnce(&mut Self)) -> &mut Self {
        let end = self.push(port).words(&[0x1004_2000, 0x1006_6000, 0]).code.len() - 1;
        body(self);
        self.code[end] = self.code.len() as u32;
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.put_u32(self.version);
        out.put_sizes([self.routines.len(), self.pieces.len(), self.code.len()]);
        out.put_u32(self.statics);
        out.put_gap(if self.version == 6 { 32 } else { 24 });
        out.point_here(36);
        self.code.iter().for_each(|&word| out.put_u32(word));
        out.point_here(24);
        out.put_sizes(self.routines.iter().map(|routine| routine.1));
        out.point_here(28);
        let table = out.put_gap(4 * self.routines.len());
        out.point_here(32);
        out.put_gap(4 * self.pieces.len());
        out.point_here(40);
        for (index, name) in self.routines.iter().map(|it| &it.0).chain(&self.pieces).enumerate() {
            out.point_here(table + 4 * index);
            out.put_cstr(name);
        }
        out
    }
}
