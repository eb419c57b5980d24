//! State in words and equations.

use std::fmt::{self, Display, Formatter};

use super::{
    AlphaTest, Blend, Channel, Depth, Formula, Input, Operand, Operation, Stage, TexGen, TexMatrix,
    names,
};
use crate::read::name_of;

fn name(names: &[&'static str], value: u8) -> &'static str {
    name_of(names, value.into())
}

impl Stage {
    /// What the stage computes, colour then alpha, as in `PREV = TEX × RAS`. `TEX` is its texture
    /// and `RAS` its rasterised colour. 1 stands for 255, and terms that vanish are left out.
    pub fn equations(&self) -> [String; 2] {
        let [colour, alpha] = self.formulas();
        [colour.equation("", &colour), alpha.equation(".a", &colour)]
    }

    /// What `RAS` is in this stage, such as `channel 0`.
    pub fn raster_name(&self) -> &'static str {
        names::RASTER.get(usize::from(self.channel)).unwrap_or(&"zero")
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (operand, part) = match *self {
            Self::Constant(0) => return f.write_str("0"),
            Self::Constant(value) => {
                return f.write_str(names::KONST[(255 - value as usize + 1) / 32]);
            }
            Self::Colour(operand) => (operand, ""),
            Self::Component(operand, part) => (operand, [".r", ".g", ".b", ".a"][part & 3]),
        };
        match operand {
            Operand::Register(index) => write!(f, "{}{part}", names::REGISTER[index & 3]),
            Operand::Texture => write!(f, "TEX{part}"),
            Operand::Raster => write!(f, "RAS{part}"),
            Operand::Konst(index) => write!(f, "K{index}{part}"),
        }
    }
}

impl Formula {
    /// A packed comparison looks at the a and b of `colour`.
    fn equation(&self, part: &str, colour: &Self) -> String {
        let inputs = self.inputs.map(|input| input.to_string());
        let [a, b, c, d] = inputs.each_ref().map(String::as_str);
        let mut terms = Vec::from_iter((d != "0").then(|| ('+', d.to_owned())));
        let mut scale = "";
        match self.operation {
            Operation::Compare { equals, packed } => {
                let [left, right] = [0, 1].map(|side| match (packed, colour.inputs[side]) {
                    (None, _) => inputs[side].clone(),
                    (Some(count), whole @ Input::Colour(_)) => {
                        format!("{whole}.{}", &"bgr"[3 - count..])
                    }
                    (_, other) => other.to_string(),
                });
                let test = if equals { "=" } else { ">" };
                terms.push(('+', format!("({left} {test} {right} ? {c} : 0)")));
            }
            Operation::Sum { subtracts, bias, shift } => {
                let mixed = match (a, b, c) {
                    (_, _, "0") => a.to_owned(),
                    (_, _, "1") => b.to_owned(),
                    _ if a == b => a.to_owned(),
                    ("0", "1", _) => c.to_owned(),
                    ("0", _, _) => format!("{b} × {c}"),
                    ("1", "0", _) => format!("(1 − {c})"),
                    (_, "0", _) => format!("{a} × (1 − {c})"),
                    _ => format!("mix({a}, {b}, {c})"),
                };
                terms.extend((mixed != "0").then_some((if subtracts { '−' } else { '+' }, mixed)));
                terms.extend((bias != 0).then(|| (if bias < 0 { '−' } else { '+' }, "½".into())));
                scale = [" ÷ 2", "", " × 2", " × 4"][(shift + 1) as usize];
            }
        }
        let mut sum = match terms.first() {
            None => "0".to_owned(),
            Some(('+', term)) => term.clone(),
            Some((sign, term)) => format!("{sign}{term}"),
        };
        sum.extend(terms.iter().skip(1).map(|(sign, term)| format!(" {sign} {term}")));
        if terms.len() > 1 && !scale.is_empty() {
            sum = format!("({sum})");
        }
        let register = names::REGISTER[self.destination];
        format!("{register}{part} = {sum}{scale}{}", if self.clamps { "" } else { ", unclamped" })
    }
}

impl Display for Channel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let source = |from_vertex, register| if from_vertex { "vertex colour" } else { register };
        f.write_str(source(self.material_from_vertex, "material colour"))?;
        if self.lit {
            write!(f, " × ({}", source(self.ambient_from_vertex, "ambient"))?;
            for light in self.light_indices() {
                write!(
                    f,
                    " + {}light {light}",
                    if self.attenuation == 0 { "specular " } else { "" }
                )?;
            }
            f.write_str(")")?;
        }
        Ok(())
    }
}

impl Display for TexGen {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let source = name(names::TEX_GEN_SOURCE, self.source);
        match (self.kind, self.matrix) {
            (0 | 1, 30..60) => write!(f, "{source} × matrix {}", (self.matrix - 30) / 3),
            (0 | 1, _) => f.write_str(source),
            (kind, _) => write!(f, "{} of {source}", name(names::TEX_GEN_KIND, kind)),
        }
    }
}

impl Display for TexMatrix {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(name(names::TEX_MATRIX_MODE, self.mode))?;
        if self.scale != [1.0; 2] {
            write!(f, ", scaled {} × {}", self.scale[0], self.scale[1])?;
        }
        if self.rotation != 0 {
            write!(f, ", turned {:.1}°", f32::from(self.rotation) * 180.0 / 32768.0)?;
        }
        if self.translation != [0.0; 2] {
            write!(f, ", moved {}, {}", self.translation[0], self.translation[1])?;
        }
        Ok(())
    }
}

impl Display for AlphaTest {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [first, second] = [0, 1].map(|n| match (self.functions[n] & 7, self.references[n]) {
            (7, _) | (3, 255) | (6, 0) => "always".to_owned(),
            (0, _) => "never".to_owned(),
            (function, reference) => {
                format!("alpha {} {reference}", name(names::COMPARE, function))
            }
        });
        match (self.op & 3, first.as_str(), second.as_str()) {
            (0, "always", test) | (0, test, "always") => f.write_str(test),
            (1, "always", _) | (1, _, "always") => f.write_str("always"),
            (op, ..) => write!(f, "{first} {} {second}", name(names::ALPHA_OP, op)),
        }
    }
}

impl Display for Blend {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.mode {
            1 => {
                let source = name(names::SOURCE_FACTOR, self.source);
                let destination = name(names::DESTINATION_FACTOR, self.destination);
                write!(f, "SRC × {source} + DST × {destination}")
            }
            2 => f.write_str(name(names::LOGIC_OP, self.logic_op)),
            3 => f.write_str("DST − SRC"),
            _ => f.write_str("none"),
        }
    }
}

impl Display for Depth {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.test {
            return f.write_str("off");
        }
        let write = if self.write { "written" } else { "not written" };
        let when = if self.early { "before" } else { "after" };
        write!(f, "{}, {write}, {when} the alpha test", name(names::COMPARE, self.function))
    }
}
