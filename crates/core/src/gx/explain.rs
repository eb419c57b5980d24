//! State in words and equations.

use std::fmt::{self, Display, Formatter};

use super::{AlphaTest, Blend, Channel, Combiner, Depth, Stage, TexGen, TexMatrix, names};
use crate::read::name_of;

fn name(names: &[&'static str], value: u8) -> &'static str {
    name_of(names, value.into())
}

impl Stage {
    /// What the stage computes, colour then alpha, as in `PREV = TEX × RAS`. `TEX` is its texture
    /// and `RAS` its rasterised colour. 1 stands for 255, and terms that vanish are left out.
    pub fn equations(&self) -> [String; 2] {
        let konst = |selector| match name(names::KONST, selector) {
            "unknown" | "none" => "0",
            konst => konst,
        };
        let colours = self.colour.inputs.map(|input| match input & 15 {
            14 => konst(self.konst_colour),
            input => name(names::COLOUR_INPUT, input),
        });
        let alphas = self.alpha.inputs.map(|input| match input & 7 {
            6 if (0x0c..0x10).contains(&self.konst_alpha) => "0",
            6 => konst(self.konst_alpha),
            input => name(names::ALPHA_INPUT, input),
        });
        // Alpha's wide comparisons look at the colour combiner's a and b.
        let compared = if self.alpha.op < 14 { colours } else { alphas };
        [self.colour.equation("", colours, colours), self.alpha.equation(".a", alphas, compared)]
    }

    /// What `RAS` is in this stage, such as `channel 0`.
    pub fn raster_name(&self) -> &'static str {
        names::RASTER.get(usize::from(self.channel)).unwrap_or(&"zero")
    }
}

impl Combiner {
    fn equation(&self, part: &str, inputs: [&str; 4], compared: [&str; 4]) -> String {
        let [a, b, c, d] = inputs;
        let mut terms = Vec::new();
        terms.extend((d != "0").then(|| ('+', d.to_owned())));
        let is_compare = self.op >= 8;
        if is_compare {
            let width = ["r", "gr", "bgr", ""][usize::from(self.op >> 1 & 3)];
            let [left, right] = [compared[0], compared[1]].map(|input| match input {
                _ if width.is_empty() || !input.starts_with(char::is_alphabetic) => input.into(),
                _ if input.contains('.') => input.into(),
                _ => format!("{input}.{width}"),
            });
            let test = if self.op & 1 == 0 { ">" } else { "=" };
            terms.push(('+', format!("({left} {test} {right} ? {c} : 0)")));
        } else {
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
            terms.extend(
                (mixed != "0").then_some((if self.op & 1 == 0 { '+' } else { '−' }, mixed)),
            );
            match self.bias {
                1 => terms.push(('+', "½".into())),
                2 => terms.push(('−', "½".into())),
                _ => {}
            }
        }
        let mut sum = match terms.first() {
            None => "0".to_owned(),
            Some(('+', term)) => term.clone(),
            Some((sign, term)) => format!("{sign}{term}"),
        };
        sum.extend(terms.iter().skip(1).map(|(sign, term)| format!(" {sign} {term}")));
        if !is_compare && self.scale & 3 != 0 {
            let scale = ["× 2", "× 4", "÷ 2"][usize::from(self.scale & 3) - 1];
            sum =
                if terms.len() > 1 { format!("({sum}) {scale}") } else { format!("{sum} {scale}") };
        }
        let register = name(names::REGISTER, self.destination & 3);
        format!("{register}{part} = {sum}{}", if self.clamp { "" } else { ", unclamped" })
    }
}

impl Display for Channel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let source = |from_vertex, register| if from_vertex { "vertex colour" } else { register };
        f.write_str(source(self.material_from_vertex, "material colour"))?;
        if self.lit {
            write!(f, " × ({}", source(self.ambient_from_vertex, "ambient"))?;
            for light in (0..8).filter(|light| self.lights >> light & 1 != 0) {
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
        write!(f, "{}, {write}", name(names::COMPARE, self.function))
    }
}
