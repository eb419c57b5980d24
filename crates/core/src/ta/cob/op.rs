//! The instruction set.

/// What a word that follows an instruction stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inline {
    Piece,
    Axis,
    Number,
    Local,
    Static,
    Routine,
    Target,
    Sound,
}

macro_rules! ops {
    ($($word:literal $op:ident $name:literal [$($inline:ident),*] $takes:literal;)*) => {
        /// What an instruction does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Op {
            $(#[doc = concat!("`", $name, "`, ", stringify!($word), ".")] $op,)*
        }

        impl Op {
            pub(crate) const ALL: &[Self] = &[$(Self::$op),*];

            /// As a compiler writes it.
            pub(crate) fn word(self) -> u32 {
                match self {
                    $(Self::$op => $word,)*
                }
            }

            fn from_word(word: u32) -> Option<Self> {
                // Pushes and pops keep their variant in the lowest bits.
                let is_variant = matches!(word & 0x100f_f000, 0x1002_1000 | 0x1002_3000);
                match word & if is_variant { 0x100f_f007 } else { 0x100f_f000 } {
                    $($word => Some(Self::$op),)*
                    _ => None,
                }
            }

            /// Its name in a disassembly.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$op => $name,)*
                }
            }

            pub(crate) fn inline(self) -> &'static [Inline] {
                match self {
                    $(Self::$op => &[$(Inline::$inline),*],)*
                }
            }

            /// How many values it takes from the stack, besides a routine's arguments.
            pub fn takes(self) -> usize {
                match self {
                    $(Self::$op => $takes,)*
                }
            }
        }
    };
}

ops! {
    0x1000_1000 Move "move" [Piece, Axis] 2;
    0x1000_2000 Turn "turn" [Piece, Axis] 2;
    0x1000_3000 Spin "spin" [Piece, Axis] 2;
    0x1000_4000 StopSpin "stop-spin" [Piece, Axis] 1;
    0x1000_5000 Show "show" [Piece] 0;
    0x1000_6000 Hide "hide" [Piece] 0;
    0x1000_7000 Cache "cache" [Piece] 0;
    0x1000_8000 DontCache "dont-cache" [Piece] 0;
    0x1000_9000 Nothing "nothing" [Piece] 2;
    0x1000_a000 DontShadow "dont-shadow" [Piece] 0;
    0x1000_b000 MoveNow "move-now" [Piece, Axis] 1;
    0x1000_c000 TurnNow "turn-now" [Piece, Axis] 1;
    0x1000_d000 Shade "shade" [Piece] 0;
    0x1000_e000 DontShade "dont-shade" [Piece] 0;
    0x1000_f000 EmitSfx "emit-sfx" [Piece] 1;
    0x1001_1000 WaitForTurn "wait-for-turn" [Piece, Axis] 0;
    0x1001_2000 WaitForMove "wait-for-move" [Piece, Axis] 0;
    0x1001_3000 Sleep "sleep" [] 1;
    0x1002_1001 PushConstant "push" [Number] 0;
    0x1002_1002 PushLocal "push" [Local] 0;
    0x1002_1004 PushStatic "push" [Static] 0;
    0x1002_2000 ReserveLocal "reserve-local" [] 0;
    0x1002_3002 PopLocal "pop" [Local] 1;
    0x1002_3004 PopStatic "pop" [Static] 1;
    0x1002_4000 Discard "discard" [] 1;
    0x1003_1000 Add "add" [] 2;
    0x1003_2000 Subtract "subtract" [] 2;
    0x1003_3000 Multiply "multiply" [] 2;
    0x1003_4000 Divide "divide" [] 2;
    0x1003_5000 BitAnd "bit-and" [] 2;
    0x1003_6000 BitOr "bit-or" [] 2;
    0x1003_7000 BitXor "bit-xor" [] 2;
    0x1003_8000 BitNot "bit-not" [] 1;
    0x1003_9000 ShiftLeft "shift-left" [] 2;
    0x1003_a000 ShiftRight "shift-right" [] 2;
    0x1003_b000 Remainder "remainder" [] 2;
    0x1004_1000 Random "random" [] 2;
    0x1004_2000 Get "get" [] 1;
    0x1004_3000 GetWith "get-with" [] 5;
    0x1004_4000 IsCarrying "is-carrying" [] 1;
    0x1004_5000 Carrier "carrier" [] 0;
    0x1005_1000 Less "less" [] 2;
    0x1005_2000 LessOrEqual "less-or-equal" [] 2;
    0x1005_3000 Greater "greater" [] 2;
    0x1005_4000 GreaterOrEqual "greater-or-equal" [] 2;
    0x1005_5000 Equal "equal" [] 2;
    0x1005_6000 NotEqual "not-equal" [] 2;
    0x1005_7000 And "and" [] 2;
    0x1005_8000 Or "or" [] 2;
    0x1005_9000 Xor "xor" [] 2;
    0x1005_a000 Not "not" [] 1;
    0x1006_1000 Start "start-script" [Routine, Number] 0;
    0x1006_2000 Call "call-script" [Routine, Number] 0;
    0x1006_3000 DropArguments "drop-arguments" [Number, Number] 0;
    0x1006_4000 Jump "jump" [Target] 0;
    0x1006_5000 Return "return" [] 1;
    0x1006_6000 JumpIfZero "jump-if-zero" [Target] 1;
    0x1006_7000 Signal "signal" [] 1;
    0x1006_8000 SetSignalMask "set-signal-mask" [] 1;
    0x1007_1000 Explode "explode" [Piece] 1;
    0x1007_2000 PlaySound "play-sound" [Sound] 1;
    0x1007_3000 MissionCommand "mission-command" [Sound, Number] 0;
    0x1008_2000 Set "set" [] 2;
    0x1008_3000 AttachUnit "attach-unit" [] 3;
    0x1008_4000 DropUnit "drop-unit" [] 1;
}

impl Op {
    /// Its result, if that follows from the one or two values that it takes. Dividing by 0 gives 0.
    pub fn calculate(self, a: i32, b: i32) -> Option<i32> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide | Self::Remainder if b == 0 => 0,
            Self::Divide => a.wrapping_div(b),
            Self::Remainder => a.wrapping_rem(b),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor | Self::Xor => a ^ b,
            Self::BitNot => !a,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
            Self::Less => (a < b).into(),
            Self::LessOrEqual => (a <= b).into(),
            Self::Greater => (a > b).into(),
            Self::GreaterOrEqual => (a >= b).into(),
            Self::Equal => (a == b).into(),
            Self::NotEqual => (a != b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
            Self::Not => (a == 0).into(),
            _ => return None,
        })
    }
}

/// One instruction of a [`Script`](super::Script).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// The words that follow it, and then zeroes.
    pub inline: [u32; 2],
    /// The word after it.
    pub next: u32,
}

impl Instruction {
    /// The instruction at word `at`, if a whole one is there.
    pub fn decode(code: &[u32], at: u32) -> Option<Self> {
        let (&word, rest) = code.get(at as usize..)?.split_first()?;
        let op = Op::from_word(word)?;
        let (mut inline, count) = ([0; 2], op.inline().len());
        inline[..count].copy_from_slice(rest.get(..count)?);
        Some(Self { op, inline, next: at + 1 + count as u32 })
    }
}
