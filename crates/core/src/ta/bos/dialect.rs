//! The ways in which compilers of BOS differ.

use std::fmt;

/// Whose habits a compiler has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compiler {
    /// The game's own, for which `<360>` is 65536.
    Cavedog,
    /// For it `<1>` is 182, and an empty script after a `return` has no code.
    Scriptor,
}

/// How a script is compiled. The default is as the game's own scripts were.
///
/// A text can give its own in a comment: `// hexcavate: compiler=scriptor linear=65536 version=6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// Whose habits to have.
    pub compiler: Compiler,
    /// What `[1]` is.
    pub linear: u32,
    /// The COB's: 4 for Total Annihilation, and 6 for Kingdoms.
    pub version: u32,
}

impl Default for Dialect {
    fn default() -> Self {
        Self { compiler: Compiler::Cavedog, linear: 163_840, version: 4 }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Angle,
    Length,
}

impl Dialect {
    /// Those that real scripts have, the usual one first.
    pub(super) fn all(version: u32) -> impl Iterator<Item = Self> {
        let linears = if version == 6 { [65_536, 163_840] } else { [163_840, 65_536] };
        linears.into_iter().flat_map(move |linear| {
            [Compiler::Cavedog, Compiler::Scriptor].map(|compiler| Self {
                compiler,
                linear,
                version,
            })
        })
    }

    /// With the settings in a text such as `compiler=scriptor linear=65536`, or else why not.
    pub fn with(mut self, settings: &str) -> Result<Self, String> {
        for setting in settings.split_whitespace() {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            match (key, value, value.parse()) {
                ("compiler", "cavedog", _) => self.compiler = Compiler::Cavedog,
                ("compiler", "scriptor", _) => self.compiler = Compiler::Scriptor,
                ("linear", _, Ok(linear @ 1..)) => self.linear = linear,
                ("version", _, Ok(version @ ..=255)) => self.version = version,
                _ => {
                    let known = "compiler=cavedog or scriptor, linear=163840 or version=4";
                    return Err(format!("expected a setting such as {known}, found {setting}"));
                }
            }
        }
        Ok(self)
    }

    /// Whether a `return` with no value gives whatever lies on the stack, rather than 0.
    pub(super) fn returns_nothing(self) -> bool {
        self.compiler == Compiler::Scriptor || self.version == 6
    }

    /// Before it is cut to a whole number.
    pub(super) fn scaled(self, number: f64, unit: Unit) -> f64 {
        match (unit, self.compiler) {
            (Unit::Length, _) => number * f64::from(self.linear),
            (Unit::Angle, Compiler::Cavedog) => number * 65536.0 / 360.0,
            (Unit::Angle, Compiler::Scriptor) => number * 182.0,
        }
    }

    /// The shortest number in brackets that compiles to `value`.
    pub(super) fn spell(self, value: i32, unit: Unit) -> String {
        let exact = f64::from(value).abs() / self.scaled(1.0, unit);
        let rounded_up = (0..7).flat_map(|places| {
            let step = 10_f64.powi(places);
            [(exact * step).round() / step, (exact * step).ceil() / step]
        });
        let mut numbers = rounded_up.map(|number| if value < 0 { -number } else { number });
        match (numbers.find(|&it| self.scaled(it, unit).trunc() == f64::from(value)), unit) {
            (Some(number), Unit::Angle) => format!("<{number}>"),
            (Some(number), Unit::Length) => format!("[{number}]"),
            (None, _) => value.to_string(),
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let compiler = if self.compiler == Compiler::Cavedog { "cavedog" } else { "scriptor" };
        write!(f, "compiler={compiler} linear={} version={}", self.linear, self.version)
    }
}
