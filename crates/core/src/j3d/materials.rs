//! MAT3 and MAT2: each material is a record of indices into tables of shared values.

use super::blocks::{File, at, items_before_filler, read_count, remap, up_to_next};
use super::material_parts as parts;
use crate::gx::{self, Program, Stage, names};
use crate::read::{Pointer, Reader};
use crate::{Result, Span};

/// How the shapes of a [`Model`](super::Model) are drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// What animations and material sets find it by.
    pub name: String,
    /// Whether it is drawn after the opaque materials. This does not turn blending on.
    pub is_translucent: bool,
    /// The pipeline's state.
    pub state: gx::Material,
    /// Its entry, which equal materials share.
    pub span: Span,
    /// The combiners of each TEV stage, which other stages may share.
    pub stage_spans: Vec<Span>,
    /// The same for its first colour channel, its alpha test, its fog and its blending.
    pub setting_spans: [Span; 4],
}

type Explain = fn(&mut Reader<'_>) -> Result<()>;

/// Declares the tables in the order of their offsets, with each one's stride and element.
macro_rules! tables {
    ($($table:ident $name:literal $stride:literal $read:path,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        enum Table { $($table,)* }
        const TABLES: &[(Table, &str, usize, Explain)] =
            &[$((Table::$table, $name, $stride, |r| $read(r).map(drop)),)*];
    };
}

tables! {
    Indirect "indirect" 0x138 parts::indirect,
    Cull "cull_modes" 4 parts::cull,
    MaterialColour "material_colours" 4 parts::colour,
    ChannelCount "channel_counts" 1 parts::count,
    Channel "channels" 8 parts::channel,
    Ambient "ambient_colours" 4 parts::colour,
    Light "lights" 0x34 parts::light,
    TexGenCount "texgen_counts" 1 parts::count,
    TexGen "texgens" 4 parts::tex_gen,
    PostTexGen "post_texgens" 4 parts::tex_gen,
    TexMatrix "tex_matrices" 0x64 parts::tex_matrix,
    PostTexMatrix "post_tex_matrices" 0x64 parts::tex_matrix,
    Texture "texture_numbers" 2 parts::texture_number,
    Order "tev_orders" 4 parts::order,
    Register "register_colours" 8 parts::register,
    Konst "konst_colours" 4 parts::colour,
    StageCount "tev_stage_counts" 1 parts::count,
    Stage "tev_stages" 0x14 parts::combiners,
    SwapSelection "swap_selections" 4 parts::swap_selection,
    Swap "swap_tables" 4 parts::swap_table,
    Fog "fogs" 0x2c parts::fog,
    AlphaTest "alpha_tests" 8 parts::alpha_test,
    Blend "blends" 4 parts::blend,
    Depth "depth_modes" 4 parts::depth,
    EarlyDepth "early_depths" 1 parts::flag,
    Dither "dithers" 1 parts::flag,
    NbtScale "nbt_scales" 0x10 parts::nbt_scale,
}

/// Where the tables are.
#[derive(Clone, Copy)]
struct Tables {
    /// 0 where one is absent.
    starts: [u64; TABLES.len()],
    block: Span,
    is_mat2: bool,
}

/// An index that an entry holds.
#[derive(Clone, Copy)]
struct Index {
    table: Table,
    /// `None` for all ones.
    value: Option<u16>,
    at: u64,
}

/// A list of indices, of which few are ever followed.
#[derive(Clone, Copy)]
struct Indices<'a> {
    table: Table,
    at: u64,
    stored: &'a [[u8; 2]],
}

impl Indices<'_> {
    fn get(self, place: usize) -> Index {
        let value = self.stored.get(place).map(|&bytes| u16::from_be_bytes(bytes));
        let value = value.filter(|&value| value != u16::MAX);
        Index { table: self.table, value, at: self.at + 2 * place as u64 }
    }
}

impl Tables {
    /// Tables overlap in official files, so only the block's end bounds an index.
    fn place(&self, table: Table, index: u16) -> Option<Span> {
        let (start, stride) = (self.starts[table as usize], TABLES[table as usize].2 as u64);
        let span = Span::new(start + u64::from(index) * stride, stride);
        (start != 0 && span.end() <= self.block.end()).then_some(span)
    }

    #[inline(never)]
    fn index(
        &self,
        r: &mut Reader<'_>,
        name: &'static str,
        table: Table,
        is_wide: bool,
    ) -> Result<Index> {
        let at = r.offset();
        let value = match is_wide {
            true => Some(r.u16(name)?).filter(|&value| value != u16::MAX),
            false => Some(r.u8(name)?).filter(|&value| value != u8::MAX).map(u16::from),
        };
        if r.trace.is_on() {
            self.explain_index(*r, table, value);
        }
        Ok(Index { table, value, at })
    }

    #[cold]
    fn explain_index(&self, r: Reader<'_>, table: Table, value: Option<u16>) {
        match value.and_then(|value| self.place(table, value)) {
            Some(span) => r.leads_to(Some(span.start)),
            None => r.means(|| "none"),
        }
    }

    #[inline(never)]
    fn indices<'a>(
        &self,
        r: &mut Reader<'a>,
        name: &'static str,
        table: Table,
        count: u64,
    ) -> Result<Indices<'a>> {
        let (at, tables) = (r.offset(), *self);
        let explain = move |r: &mut Reader<'_>| tables.index(r, name, table, true).map(drop);
        Ok(Indices { table, at, stored: r.take_list(name, count, 2, explain)?.as_chunks().0 })
    }
}

/// Follows indices, and notes how much of each table they reach.
struct Resolver<'f, 'a> {
    file: &'f mut File<'a>,
    tables: Tables,
    reached: [usize; TABLES.len()],
}

impl<'a> Resolver<'_, 'a> {
    #[inline(always)]
    fn get<T>(&mut self, index: Index, read: fn(&mut Reader<'_>) -> Result<T>) -> Option<T> {
        read(&mut self.follow(index)?).ok()
    }

    #[inline(never)]
    fn follow(&mut self, index: Index) -> Option<Reader<'a>> {
        let Index { table, at, .. } = index;
        let value = index.value.filter(|_| self.tables.starts[table as usize] != 0)?;
        let Some(span) = self.tables.place(table, value) else {
            let name = TABLES[table as usize].1;
            self.file.warn(at, || format!("{name} has no item {value}; the default stands in"));
            return None;
        };
        let reached = &mut self.reached[table as usize];
        *reached = (usize::from(value) + 1).max(*reached);
        Some(self.file.whole.within(span).quiet())
    }

    /// Replaces each of `values` for which there is an index that leads somewhere.
    fn fill<T>(
        &mut self,
        values: &mut [T],
        indices: Indices<'_>,
        read: fn(&mut Reader<'_>) -> Result<T>,
    ) {
        for (place, value) in values.iter_mut().enumerate() {
            if let Some(found) = self.get(indices.get(place), read) {
                *value = found;
            }
        }
    }
}

pub(super) fn read(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    block: Span,
    is_mat2: bool,
) -> Result<Vec<Material>> {
    let count = read_count(r)?;
    let entries = file.suspects.table(r, block, "entries")?;
    let numbers = file.suspects.table(r, block, "remap")?;
    let name_table = file.suspects.table(r, block, "names")?;
    let mut tables = Tables { starts: [0; TABLES.len()], block, is_mat2 };
    r.record("table_offsets", |r| {
        for &(table, name, ..) in TABLES {
            if !(is_mat2 && matches!(table, Table::Indirect | Table::Ambient | Table::Light)) {
                tables.starts[table as usize] = file.suspects.table(r, block, name)?.target;
            }
        }
        Ok(())
    })?;
    // Official files mark it absent in these ways too.
    if [name_table.target, tables.starts[Table::Cull as usize]].contains(&tables.starts[0]) {
        tables.starts[Table::Indirect as usize] = 0;
    }
    file.suspects.counts(block, count, numbers, 2);
    let (order, names) = (remap(r, numbers, count), file.names(name_table));
    let mut resolver = Resolver { file, tables, reached: [0; TABLES.len()] };
    let entry_size = if is_mat2 { 0x138 } else { 0x14c };
    let mut materials = Vec::new();
    for index in 0..count {
        let entry = order.as_ref().map_or(index, |order| order[usize::from(index)]);
        let name = names.as_ref().ok().and_then(|names| names.get(usize::from(index)));
        let name = name.cloned().unwrap_or_else(|| format!("material {index}"));
        resolver.file.budget.spend(entry_size, entries.at)?;
        let r = &mut resolver.file.entry(r, [entries, numbers], [index, entry], entry_size)?;
        let mut material = r.record("materials", |r| read_entry(r, &mut resolver, name))?;
        r.trace.title(Some(index.into()), &material.name);
        let own = Index { table: Table::Indirect, value: Some(index), at: entries.at };
        let entry = resolver.follow(own).filter(|entry| entry.rest().first() == Some(&1));
        if let Some(indirect) = entry.and_then(|mut entry| parts::indirect(&mut entry).ok()) {
            let state = &mut material.state;
            (state.program.indirect_stages, state.indirect_matrices) =
                (indirect.lookups, indirect.matrices);
            for (stage, indirect) in state.program.stages.iter_mut().zip(indirect.uses) {
                stage.indirect = indirect;
            }
        }
        materials.push(material);
    }
    order.and(names)?;
    if r.trace.is_on() {
        explain_tables(r, &resolver, [entries, name_table])?;
    }
    Ok(materials)
}

/// A table runs up to the next, less its filler. Of two that start together, the first is empty.
fn explain_tables(r: &Reader<'_>, resolver: &Resolver<'_, '_>, others: [Pointer; 2]) -> Result<()> {
    let Tables { starts, block, .. } = resolver.tables;
    for (place, &(_, name, stride, explain)) in TABLES.iter().enumerate() {
        let (start, mut count) = (starts[place], resolver.reached[place]);
        let is_shared = |other: usize| other != place && starts[other] == start;
        let is_taken = (0..TABLES.len())
            .any(|other| is_shared(other) && (other > place || resolver.reached[other] > 0));
        if start != 0 && (count > 0 || !is_taken) {
            let ends = starts.into_iter().chain(others.map(|other| other.target));
            let room = r.within(up_to_next(block, start, ends)).rest();
            count = count.max(items_before_filler(room, stride));
        }
        at(r, start).list(name, count as u64, stride, explain)?;
    }
    Ok(())
}

fn read_entry(
    r: &mut Reader<'_>,
    resolver: &mut Resolver<'_, '_>,
    name: String,
) -> Result<Material> {
    let (start, tables) = (r.offset(), resolver.tables);
    let mode = r.choice("mode", &["", "opaque", "cut-out", "", "translucent"])?;
    let mut narrow = |name, table| tables.index(r, name, table, false);
    let cull = narrow("cull_mode", Table::Cull)?;
    let channel_count = narrow("channel_count", Table::ChannelCount)?;
    let tex_gen_count = narrow("texgen_count", Table::TexGenCount)?;
    let stage_count = narrow("tev_stage_count", Table::StageCount)?;
    let early_depth = narrow("early_depth", Table::EarlyDepth)?;
    let depth = narrow("depth_mode", Table::Depth)?;
    narrow("dither", Table::Dither)?;
    let mut many = |name, table, count| tables.indices(r, name, table, count);
    let material_colours = many("material_colours", Table::MaterialColour, 2)?;
    let channels = many("channels", Table::Channel, 4)?;
    let mut ambient_colours = Indices { stored: &[], ..channels };
    if !tables.is_mat2 {
        ambient_colours = many("ambient_colours", Table::Ambient, 2)?;
        many("lights", Table::Light, 8)?;
    }
    let tex_gens = many("texgens", Table::TexGen, 8)?;
    many("post_texgens", Table::PostTexGen, 8)?;
    let tex_matrices = many("tex_matrices", Table::TexMatrix, 10)?;
    many("post_tex_matrices", Table::PostTexMatrix, 20)?;
    let maps = many("maps", Table::Texture, 8)?;
    let konsts = many("konst_colours", Table::Konst, 4)?;
    let mut selectors =
        |name| r.take_list(name, 16, 1, move |r| r.choice(name, names::KONST).map(drop));
    let (konst_colours, konst_alphas) =
        (selectors("konst_colour_selectors")?, selectors("konst_alpha_selectors")?);
    let mut many = |name, table, count| tables.indices(r, name, table, count);
    let orders = many("tev_orders", Table::Order, 16)?;
    let registers = many("register_colours", Table::Register, 4)?;
    let combiners = many("tev_stages", Table::Stage, 16)?;
    let swaps = many("swap_selections", Table::SwapSelection, 16)?;
    let swap_tables = many("swap_tables", Table::Swap, 4)?;
    r.unused(24)?;
    let mut wide = |name, table| tables.index(r, name, table, true);
    let fog = wide("fog", Table::Fog)?;
    let alpha_test = wide("alpha_test", Table::AlphaTest)?;
    let blend = wide("blend", Table::Blend)?;
    wide("nbt_scale", Table::NbtScale)?;

    let mut count =
        |index, most| usize::from(resolver.get(index, parts::count).unwrap_or(0)).min(most);
    let mut program = Program {
        channels: vec![Default::default(); count(channel_count, 2)],
        tex_gens: vec![Default::default(); count(tex_gen_count, 8)],
        stages: vec![Stage::default(); count(stage_count, 16).max(1)],
        ..Program::default()
    };
    resolver.fill(program.channels.as_flattened_mut(), channels, parts::channel);
    resolver.fill(&mut program.tex_gens, tex_gens, parts::tex_gen);
    resolver.fill(&mut program.swap_tables, swap_tables, parts::swap_table);
    program.alpha_test = resolver.get(alpha_test, parts::alpha_test).unwrap_or_default();
    let span_of = |Index { table, value, at }| {
        value.and_then(|index| tables.place(table, index)).unwrap_or(Span::new(at, 2))
    };
    let setting_spans = [channels.get(0), alpha_test, fog, blend].map(span_of);
    let mut stage_spans = Vec::new();
    for (n, stage) in program.stages.iter_mut().enumerate() {
        if let Some(order) = resolver.get(orders.get(n), parts::order) {
            [stage.coordinate, stage.map, stage.channel] = order;
        }
        match resolver.get(combiners.get(n), parts::combiners) {
            Some(both) => [stage.colour, stage.alpha] = both,
            // The runtime's default passes the rasterised colour on.
            None => (stage.colour.inputs[0], stage.alpha.inputs[0]) = (10, 5),
        }
        stage_spans.push(span_of(combiners.get(n)));
        [stage.raster_swap, stage.texture_swap] =
            resolver.get(swaps.get(n), parts::swap_selection).unwrap_or_default();
        for (selector, stored) in
            [(&mut stage.konst_colour, konst_colours[n]), (&mut stage.konst_alpha, konst_alphas[n])]
        {
            if stored != gx::NONE {
                *selector = stored;
            }
        }
    }

    let mut state = gx::Material { program, ..Default::default() };
    resolver.fill(&mut state.material_colours, material_colours, parts::colour);
    resolver.fill(&mut state.ambient_colours, ambient_colours, parts::colour);
    resolver.fill(&mut state.registers[1..], registers, parts::register);
    resolver.fill(&mut state.konsts, konsts, parts::colour);
    resolver.fill(&mut state.maps, maps, |r| {
        Ok(Some(parts::texture_number(r)?).filter(|&number| number != u16::MAX))
    });
    resolver.fill(&mut state.tex_matrices, tex_matrices, |r| parts::tex_matrix(r).map(Some));
    state.cull = resolver.get(cull, parts::cull).filter(|&cull| cull < 4).unwrap_or(state.cull);
    state.blend = resolver.get(blend, parts::blend).unwrap_or_default();
    state.depth = resolver.get(depth, parts::depth).unwrap_or_default();
    state.depth.early = resolver.get(early_depth, parts::flag).unwrap_or(false);
    state.fog = resolver.get(fog, parts::fog).unwrap_or_default();
    Ok(Material {
        name,
        is_translucent: mode & 3 == 0,
        state,
        span: r.since(start),
        stage_spans,
        setting_spans,
    })
}
