//! Texture lookups, plain and indirect.
//!
//! A displaced coordinate is worked out as the hardware does it, in integer 128ths of a texel.

use hexcavate_core::gx::{Indirect, Program, Stage};

pub struct Lookups<'a>(&'a Program);

impl<'a> Lookups<'a> {
    /// Writes what all stages share: the coordinates, and the indirect samples.
    pub fn begin(program: &'a Program, text: &mut String) -> Self {
        let lookups = Self(program);
        for (index, tex_gen) in program.tex_gens.iter().enumerate() {
            match tex_gen.kind {
                0 => line!(text, "    let uv{index} = project(in.coord{index});"),
                _ => line!(text, "    let uv{index} = in.coord{index}.xy;"),
            }
        }
        for (index, stage) in program.indirect_stages.iter().enumerate() {
            let (uv, map) = (lookups.uv(stage.coordinate), stage.map & 7);
            let [s, t] = stage.scale.map(|shift| shift & 15);
            let at = format!(
                "to_unit(to_fixed({uv}, size(map{map}, {map})) >> vec2u({s}, {t}), size(map{map}, {map}))"
            );
            line!(text, "    let indirect{index} = {}.abg;", sample(map, &at));
        }
        if (0..program.stages.len()).any(|index| lookups.is_fixed_point(index)) {
            line!(text, "    var st = vec2i(0);");
        }
        lookups
    }

    /// Writes a stage's coordinate if it needs working out, and gives the expression for its texel.
    pub fn stage(&self, index: usize, text: &mut String) -> String {
        let stage = &self.0.stages[index];
        let (uv, map) = (self.uv(stage.coordinate), stage.map);
        if self.is_fixed_point(index) {
            self.displace(index, text);
        }
        if map >= 8 {
            "vec4i(255)".into()
        } else if self.0.tex_gens.is_empty() {
            "vec4i(0)".into()
        } else if !displaces(&stage.indirect) {
            sample(map, &uv)
        } else if stage.indirect.unmodified_lod {
            format!(
                "texel_near(map{map}, sampler{map}, to_unit(st, size(map{map}, {map})), {uv}, lod_bias({map}))"
            )
        } else {
            sample(map, &format!("to_unit(st, size(map{map}, {map}))"))
        }
    }

    pub fn bump_alpha(&self, stage: &Stage) -> String {
        let indirect = &stage.indirect;
        let (Some(sample), component @ 1..) = (self.sample(indirect), indirect.bump_alpha & 3)
        else {
            return "0".into();
        };
        let component = ['x', 'y', 'z'][usize::from(component) - 1];
        match indirect.format & 3 {
            0 => format!("{sample}.{component} & 248"),
            format => format!("({sample}.{component} << {}u) & 255", 6 - format),
        }
    }

    fn uv(&self, coordinate: u8) -> String {
        match self.0.tex_gens.len() {
            0 => "vec2f(0.0)".into(),
            count if usize::from(coordinate) < count => format!("uv{coordinate}"),
            _ => "uv0".into(),
        }
    }

    fn sample(&self, indirect: &Indirect) -> Option<String> {
        let stage = usize::from(indirect.stage & 3);
        (stage < self.0.indirect_stages.len()).then(|| format!("indirect{stage}"))
    }

    fn is_fixed_point(&self, index: usize) -> bool {
        let stages = &self.0.stages;
        displaces(&stages[index].indirect)
            || stages.get(index + 1).is_some_and(|next| next.indirect.add_previous)
    }

    fn displace(&self, index: usize, text: &mut String) {
        let stage = &self.0.stages[index];
        let indirect = &stage.indirect;
        // A stage without a map prepares a coordinate for the next that has one.
        let maps = self.0.stages[index..].iter().map(|stage| stage.map);
        let map = maps.into_iter().find(|&map| map < 8).unwrap_or(0);
        line!(
            text,
            "        let plain = to_fixed({}, size(map{map}, {map}));",
            self.uv(stage.coordinate)
        );

        let mut sum = match indirect.wrap.map(|wrap| wrap & 7) {
            [0, 0] => "plain".into(),
            wraps => {
                let [s, t] = wraps.map(|wrap| match wrap {
                    0 => -1,
                    1..6 => (512 >> wrap) * 128 - 1,
                    _ => 0,
                });
                format!("(plain & vec2i({s}, {t}))")
            }
        };
        if let Some(offset) = self.offset(indirect, text) {
            sum = format!("{sum} + {offset}");
        }
        if indirect.add_previous {
            sum.push_str(" + st");
        }
        line!(text, "        st = keep_24_bits({sum});");
    }

    fn offset(&self, indirect: &Indirect, text: &mut String) -> Option<String> {
        let (mut stu, matrix) = (self.sample(indirect)?, (indirect.matrix & 3).checked_sub(1)?);
        let offset = match indirect.matrix >> 2 & 3 {
            0 => format!("matrix_offset({matrix}, stu)"),
            1 => format!("dynamic_offset({matrix}, plain, stu.x)"),
            2 => format!("dynamic_offset({matrix}, plain, stu.y)"),
            _ => return None,
        };
        let format = indirect.format & 3;
        if format != 0 {
            stu = format!("({stu} >> vec3u({}))", format + 2);
        }
        if indirect.bias & 7 != 0 {
            let bias = if format == 0 { -128 } else { 1 };
            let [s, t, u] = [0, 1, 2].map(|bit| i32::from(indirect.bias >> bit & 1) * bias);
            stu = format!("{stu} + vec3i({s}, {t}, {u})");
        }
        line!(text, "        let stu = {stu};");
        Some(offset)
    }
}

fn displaces(indirect: &Indirect) -> bool {
    indirect.matrix != 0 || indirect.wrap != [0; 2] || indirect.add_previous
}

fn sample(map: u8, at: &str) -> String {
    format!("texel(map{map}, sampler{map}, {at}, lod_bias({map}))")
}
