//! How a piece moves and turns from tick to tick.

/// Speeds are given by the second.
const TICKS: i32 = 30;
const TURN: i32 = 1 << 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Piece {
    pub axes: [Axis; 3],
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axis {
    /// From the piece's place at rest, with 16 fraction bits.
    pub offset: i32,
    /// 0 to 65535.
    pub angle: i32,
    move_to: i32,
    move_step: i32,
    turn_step: i32,
    turning: Turning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Turning {
    To(i32),
    /// `change` is added to the step until that is `wanted`.
    Spin {
        wanted: i32,
        change: i32,
    },
}

impl Default for Turning {
    fn default() -> Self {
        Self::To(0)
    }
}

/// The shorter way from one angle to another.
pub(super) fn shortest(from: i32, to: i32) -> i32 {
    let direct = to - from;
    if direct.abs() > TURN / 2 { direct - TURN * direct.signum() } else { direct }
}

impl Axis {
    pub(super) fn start_move(&mut self, target: i32, speed: i32) {
        (self.move_to, self.move_step) = (target, (speed / TICKS).abs());
    }

    pub(super) fn move_now(&mut self, target: i32) {
        (self.offset, self.move_step) = (target, 0);
    }

    pub(super) fn start_turn(&mut self, target: i32, speed: i32) {
        (self.turning, self.turn_step) =
            (Turning::To(target.rem_euclid(TURN)), (speed / TICKS).abs());
    }

    pub(super) fn turn_now(&mut self, target: i32) {
        self.angle = target.rem_euclid(TURN);
        self.start_turn(target, 0);
    }

    pub(super) fn spin(&mut self, speed: i32, acceleration: i32) {
        let (wanted, change) = (speed / TICKS, acceleration / TICKS);
        match self.turning {
            _ if change == 0 => self.turn_step = wanted,
            Turning::To(target) => self.turn_step *= shortest(self.angle, target).signum(),
            Turning::Spin { .. } => {}
        }
        self.turning = Turning::Spin { wanted, change };
    }

    pub(super) fn is_moving(&self) -> bool {
        self.move_step != 0
    }

    pub(super) fn is_turning(&self) -> bool {
        self.turn_step != 0
    }

    pub(super) fn advance(&mut self) {
        if self.move_step != 0 {
            let (left, step) =
                (i64::from(self.move_to) - i64::from(self.offset), self.move_step.into());
            self.offset += left.clamp(-i64::from(self.move_step), step) as i32;
            if self.offset == self.move_to {
                self.move_step = 0;
            }
        }
        let turned = match &mut self.turning {
            Turning::To(target) => {
                let left = shortest(self.angle, *target);
                let turned = left.clamp(-self.turn_step, self.turn_step);
                if turned == left {
                    self.turn_step = 0;
                }
                turned
            }
            Turning::Spin { wanted, change } => {
                self.turn_step += *change;
                if (self.turn_step - *wanted).signum() != -change.signum() {
                    (self.turn_step, *change) = (*wanted, 0);
                }
                self.turn_step
            }
        };
        self.angle = (self.angle + turned).rem_euclid(TURN);
    }
}
