//! A material or texture, spelt out.

use hexcavate_core::gx::{self, Stage};
use hexcavate_core::j3d;
use hexcavate_document::outline::shrunk;
use hexcavate_document::{Block, Figure, Switch, Tint};
use hexcavate_scene::keys::TEV;
use hexcavate_scene::{Filter, Model, Options, Sampler, Shading, Wrap};

use crate::outline::{MATERIALS, TEXTURES};

#[inline(never)]
pub(super) fn of(
    model: &Model,
    stored: &j3d::Model,
    section: &str,
    index: usize,
    options: &Options,
) -> Vec<Block> {
    match section {
        MATERIALS => material(model, index, options),

        TEXTURES => texture(model, index, stored.textures.get(index)),
        _ => None,
    }
    .unwrap_or_default()
}

fn block(title: impl Into<String>, rows: Vec<(String, String)>) -> Block {
    Block { title: title.into(), rows, ..Block::default() }
}

fn row(label: impl Into<String>, value: impl ToString) -> (String, String) {
    (label.into(), value.to_string())
}

fn material(model: &Model, index: usize, options: &Options) -> Option<Vec<Block>> {
    let material = model.materials.get(index)?;
    let Shading::Gx(state) = &material.shading else { return None };
    let program = &state.program;
    let mut blocks = Vec::new();
    for (number, stage) in program.stages.iter().enumerate() {
        let value = format!("{index},{}", number + 1);
        let is_on = TEV.get(options) == value;
        let switch = Some(Switch { is_on, key: TEV.name.into(), value, reload: false });
        // The entry's span comes first, and then each stage's.
        let span = material.spans.get(number + 1).map(|&span| span.into());
        blocks.push(Block { span, switch, ..stage_block(model, state, number, stage) });
    }

    let mut inputs = block("Inputs", Vec::new());
    for (n, [colour, alpha]) in program.channels.iter().enumerate() {
        inputs.rows.extend([row(format!("channel {n}"), colour), row("its alpha", alpha)]);
        let tint =
            |name, rgba: [u8; 4]| Tint { label: format!("{name} {n}"), rgba: rgba.map(i16::from) };
        inputs.tints.push(tint("material", state.material_colours[n]));
        inputs.tints.push(tint("ambient", state.ambient_colours[n]));
    }
    for (n, tex_gen) in program.tex_gens.iter().enumerate() {
        let matrix = tex_gen.matrix_slot().and_then(|slot| state.tex_matrices[slot]);
        let matrix = matrix.map_or(String::new(), |matrix| format!(" ({matrix})"));
        inputs.rows.push(row(format!("coordinate {n}"), format!("{tex_gen}{matrix}")));
    }
    let culls = ["nothing", "front faces", "back faces", "everything"];
    let output = vec![
        row("alpha test", program.alpha_test),
        row("blend", state.blend),
        row("writes", if state.blend.colour_update { "colour" } else { "alpha only, as a mask" }),
        row("depth", state.depth),
        row("culls", culls[usize::from(state.cull & 3)]),
        row("drawn", if material.translucent { "with the translucent" } else { "with the opaque" }),
    ];
    let code = hexcavate_gx::passes(state, false, 0)[0].shader.source();
    let wgsl = Block { code, ..block("WGSL", Vec::new()) };
    blocks.extend([inputs, block("Output", output), wgsl]);
    Some(blocks)
}

fn stage_block(model: &Model, state: &gx::Material, number: usize, stage: &Stage) -> Block {
    let mut block = block(format!("Stage {number}"), Vec::new());
    block.equations = stage.equations().into();
    let read = block.equations.iter().filter_map(|it| it.split_once(" = ")).map(|(_, read)| read);
    let read = read.collect::<String>();
    let mut sample = |label: &str, map: u8, coordinate: u8| {
        let texture = state.maps.get(usize::from(map)).copied().flatten();
        let Some(texture) = texture.and_then(|index| model.textures.get(usize::from(index))) else {
            return block.rows.push(row(label, "no texture"));
        };
        block.rows.push(row(label, format!("{} at coordinate {coordinate}", texture.name)));
        let bitmap = shrunk(&model.frames_of(texture)[0], 64);
        let span = texture.spans.first().map(|&span| span.into());
        block.pictures.push(Figure { label: texture.name.clone(), bitmap, span });
    };
    if read.contains("TEX") {
        sample("TEX", stage.map, stage.coordinate);
    }
    let lookup = state.program.indirect_stages.get(usize::from(stage.indirect.stage));
    if let Some(lookup) = lookup.filter(|_| stage.indirect.matrix != 0) {
        sample("displaced by", lookup.map, lookup.coordinate);
    }
    if read.contains("RAS") {
        block.rows.push(row("RAS", stage.raster_name()));
    }
    for (input, table) in [("TEX", stage.texture_swap), ("RAS", stage.raster_swap)] {
        let table = state.program.swap_tables[usize::from(table & 3)];
        if read.contains(input) && table != [0, 1, 2, 3] {
            let swizzle =
                String::from_iter(table.map(|part| ['r', 'g', 'b', 'a'][usize::from(part & 3)]));
            block.rows.push(row("swapped", format!("{input}.{swizzle}")));
        }
    }
    // A register that an earlier stage wrote no longer holds its loaded colour.
    let earlier = &state.program.stages[..number];
    let is_written =
        |n: u8| earlier.iter().any(|it| it.colour.destination == n && it.alpha.destination == n);
    let registers = (1..4)
        .filter(|&n| !is_written(n))
        .map(|n| (format!("C{}", n - 1), state.registers[usize::from(n)]));
    let konsts =
        state.konsts.iter().enumerate().map(|(n, it)| (format!("K{n}"), it.map(i16::from)));
    let tints = registers.chain(konsts).filter(|(label, _)| read.contains(label));
    block.tints = tints.map(|(label, rgba)| Tint { label, rgba }).collect();
    block
}

fn texture(model: &Model, index: usize, stored: Option<&gx::Texture>) -> Option<Vec<Block>> {
    let texture = model.textures.get(index)?;
    let (frame, stored) =
        (&model.frames_of(texture)[0], stored.filter(|_| texture.origin.is_empty()));
    let Sampler { wrap, magnify, minify, between_levels, lod_bias, .. } = texture.sampler;
    let [wrap_s, wrap_t] = wrap.map(|wrap| match wrap {
        Wrap::Clamp => "clamp",
        Wrap::Repeat => "repeat",
        Wrap::Mirror => "mirror",
    });
    let filter = |filter| if filter == Filter::Linear { "linear" } else { "nearest" };
    let mut rows = vec![row("size", format!("{}×{}", frame.width, frame.height))];
    if let Some(stored) = stored {
        rows.extend([row("format", stored.format_name()), row("levels", stored.levels)]);
    }
    let mipmaps = between_levels.map(|it| format!("{}, bias {lod_bias}", filter(it)));
    rows.extend([
        row("wrap", format!("{wrap_s}, {wrap_t}")),
        row("magnify", filter(magnify)),
        row("minify", filter(minify)),
        row("mipmaps", mipmaps.unwrap_or("off".into())),
    ]);
    let stand_in = "a stand-in, since the game replaces it";
    rows.extend(texture.stand_in.map(|_| row("drawn as", stand_in)));
    let users = model.materials.iter().filter(|material| material.textures().any(|it| it == index));
    let users: Vec<_> = users.map(|material| material.name.as_str()).collect();
    let users = if users.is_empty() { "no material".into() } else { users.join(", ") };
    rows.push(row("used by", users));
    let span = stored.map(|stored| stored.level_span(0).into());
    let pictures = vec![Figure { label: texture.name.clone(), bitmap: shrunk(frame, 1024), span }];
    Some(vec![Block { pictures, ..Block::default() }, block("Sampler and format", rows)])
}
