//! Which part each function goes in. The nameless part is the module that is always fetched.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};

use super::module::Function;

/// The parts beside the families, each with its crates and modules. The first that matches decides.
const SHARED: &[(&str, &str)] = &[
    (ERRORS, "Debug::fmt ruzstd::decoding::errors"),
    ("jq", "jaq_core jaq_std jaq_json jiff hexcavate_engine::query hexcavate_protocol::filter"),
    ("jq", "Document::list_looks hexcavate_ta::files::values"),
    ("kaitai", "hexcavate_core::kaitai yaml_rust2 hexcavate_protocol::template"),
    ("diff", "hexcavate_engine::diff similar"),
    ("study", "hexcavate_protocol::study hexcavate_protocol::messages::study"),
    ("study", "hexcavate_wasm::loader::study hexcavate_engine::clues hexcavate_engine::raw"),
    ("trace", "hexcavate_render::trace hexcavate_wasm::viewport::trace"),
    ("movie", "hexcavate_scene::movie gif weezl"),
    ("bos", "hexcavate_core::ta::bos hexcavate_ta::bos"),
    ("hazards", "hexcavate_core::ta::cob::hazards"),
    ("curves", "hexcavate_gltf::read::animation"),
    ("export", "hexcavate_ta::returning::kept"),
    (
        "returning",
        "hexcavate_j3d::returning hexcavate_ta::returning hexcavate_engine::edit::review",
    ),
    ("returning", "hexcavate_core::j3d::write::geometry hexcavate_core::j3d::write::material"),
    ("returning", "hexcavate_core::ta::write::model"),
    ("gltf", "hexcavate_gltf::read"),
    ("export", "hexcavate_gltf gltf_json hexcavate_engine::export rawzip"),
    ("export", "hexcavate_protocol::export hexcavate_protocol::pack"),
    ("jpeg-progressive", "zune_jpeg::mcu_prog"),
    ("jpeg", "zune_jpeg zune_core image::codecs::jpeg hexcavate_core::jpeg"),
    ("table", "hexcavate_table csv csv_core hexcavate_protocol::table"),
    ("crc", "crc32fast"),
    ("inflate", "fdeflate::decompress fdeflate::huffman"),
    ("png", "png fdeflate flate2 miniz_oxide"),
    ("bmp", "image::codecs::bmp"),
    ("pictures", "image::codecs hexcavate_core::wav"),
    ("encodings", "encoding_rs chardetng hexcavate_core::text::encoding::beyond_ascii"),
    ("tools", "hexcavate_engine::search fuzzy_matcher"),
    ("tools", "hexcavate_protocol::preview hexcavate_protocol::search"),
    ("save", "hexcavate_engine::save hexcavate_protocol::save hexcavate_core::write"),
    ("save", "hexcavate_core::gc::write hexcavate_core::ta::hpi::write hexcavate_gc::write"),
    ("write", "hexcavate_core::j3d::write hexcavate_core::ta::write::names"),
    ("write", "hexcavate_j3d::write hexcavate_ta::write hexcavate_core::span::write"),
    ("import", "hexcavate_core::gx::write hexcavate_core::ta::write hexcavate_core::image::write"),
    ("import", "hexcavate_document::write texpresso color_quant"),
    ("write", "Slot::spread Entry::with_changes hexcavate_wasm::loader::write"),
    ("fields", "hexcavate_engine::edit::slot"),
    ("write", "hexcavate_engine::edit hexcavate_protocol::write"),
    ("write", "hexcavate_protocol::messages::write"),
    ("picking", "hexcavate_viewer::pick hexcavate_viewer::highlight hexcavate_viewer::target"),
    ("picking", "hexcavate_viewer::drag Viewer::fit hexcavate_viewer::level::without_outliers"),
    ("rare-containers", "hexcavate_core::gc::wia::wii_image"),
    ("codecs", "lzma_rust2 libbz2_rs_sys bzip2"),
    ("rvz", "ruzstd hexcavate_core::gc::wia hexcavate_core::gc::wii"),
    // Any file of no other format is tried as OOGL, which takes these alone.
    ("oogl.read.words", "hexcavate_core::oogl::parse::text hexcavate_core::oogl::parse::keyword"),
    ("fields", "hexcavate_protocol::bytes hexcavate_core::dissect::gaps_between"),
    ("fields", "Dissection::children"),
    ("j3d", "Formula::equation"),
    ("mdl3.j3d", "hexcavate_core::j3d::material_commands::read"),
    ("overlays", "hexcavate_collision::model"),
    ("others.collision.galaxy.mkdd.sms", "hexcavate_collision::others"),
    ("catalogue.galaxy.mkdd.sms.ww", "hexcavate_levels::catalogue"),
    ("together", "hexcavate_engine::together"),
    ("particles.read", "hexcavate_particles hexcavate_core::particles"),
    // A stage opens its disc's DOL, and so would fetch these if they were `code.read`.
    ("symbols.code", "hexcavate_core::code"),
    ("streams", "hexcavate_protocol::streams"),
    ("study", "hexcavate_protocol::survey hexcavate_engine::check"),
    ("small-files", "hexcavate_core::ta::gui hexcavate_ta::screens"),
    ("small-files", "hexcavate_core::ww::map hexcavate_ww::handheld hexcavate_core::sms::tables"),
    ("layouts", "hexcavate_core::read::layout"),
    ("gcz", "hexcavate_core::gc::gcz"),
    // The slow ways, for the few numbers that the quick ones fail on.
    ("numbers", "flt2dec::strategy::dragon libm_math::rem_pio2_large"),
    ("lines", "hexcavate_protocol::lines"),
    ("stage-files", "hexcavate_core::cutscene hexcavate_tp::files hexcavate_core::tp::others"),
    ("stage-files", "hexcavate_core::tp::summary hexcavate_core::tp::tables"),
    ("stage-files", "hexcavate_core::collision::octree"),
    (
        "rare-containers",
        "hexcavate_core::gc::ciso hexcavate_core::gc::yay0 hexcavate_core::gc::u8_archive",
    ),
    ("blend-shapes", "hexcavate_core::j3d::clusters hexcavate_core::j3d::blend_shapes"),
    ("blend-shapes", "hexcavate_j3d::morphing"),
    ("sections", "hexcavate_core::ta::map::sct"),
    ("hpi-v1", "hexcavate_core::ta::hpi::v1"),
    ("plots", "hexcavate_scene::plot hexcavate_viewer::plot hexcavate_render::plot"),
];
/// Only a failure calls these, however small or common they are.
const ERRORS: &str = "errors";
/// It serves several families, so it takes only what none of them has.
const GX: (&str, &str) = ("gx", "hexcavate_gx hexcavate_render::gx hexcavate_core::gx");
/// A part that is fetched for a level, and the one that has the pages of its files.
const PAGES: [(&str, &str); 2] = [("tp", "stage-files"), ("rvz", "dissectors")];
/// Whatever has one of these in its path is asked of every file, and so is always fetched.
const ALWAYS: [&str; 3] = ["sniff", "detect", "hexcavate_core::format"];

/// Each part's name, and a path that puts a function in it.
pub struct Parts(Vec<(&'static str, String)>);

impl Parts {
    /// A family is its crate, and the module of `core` that has its name.
    pub fn with_families(mut families: Vec<&'static str>) -> Self {
        let rows = |&(part, paths): &(_, &'static str)| {
            paths.split(' ').map(move |path| (part, path.into()))
        };
        // `ta-map` must be tried before `ta`.
        families.sort_by_key(|name| (std::cmp::Reverse(name.len()), *name));
        let own = families.into_iter().flat_map(|name| {
            let [joined, nested] = ["_", "::"].map(|between| name.replace('-', between));
            [format!("hexcavate_{joined}"), format!("hexcavate_core::{nested}")]
                .map(|path| (name, path))
        });
        let always = ALWAYS.map(|path| ("", path.into())).into_iter();
        Self(always.chain(SHARED.iter().flat_map(rows)).chain(own).chain(rows(&GX)).collect())
    }

    fn of(&self, symbol: &str) -> Option<&'static str> {
        let symbol = without_hashes(symbol);
        // A parser that only its format's row calls is inlined there.
        if ["hexcavate_core::format::rows::ROWS", "Input"].iter().all(|it| holds(&symbol, it)) {
            return Some("dissectors");
        }
        self.0.iter().find(|(_, path)| holds(&symbol, path)).map(|&(part, _)| part)
    }
}

/// A path in the list that no function has would cost a download in silence.
pub fn check_paths(functions: &[Function]) -> Result<()> {
    let symbols: Vec<_> = functions.iter().map(|function| without_hashes(&function.name)).collect();
    let paths = SHARED.iter().chain([&GX]).flat_map(|(_, paths)| paths.split(' '));
    let stale = Vec::from_iter(paths.filter(|path| !symbols.iter().any(|it| holds(it, path))));
    ensure!(stale.is_empty(), "no function is in {}, which {} names", stale.join(" or "), file!());
    Ok(())
}

/// A way into a part that is smaller than this stays outside it. Most are tests and constructors
/// that every format's path goes through.
const SMALLEST_ENTRY: usize = 600;
/// A smaller one may only pass its call on, and have been merged with a `Display` that does too.
const SMALLEST_ERROR: usize = 60;
const LIBRARIES: [&str; 5] = ["core", "alloc", "std", "hashbrown", "serde_core"];

/// A future has run before it is dropped, so its part is here. A tiny one may have been merged, and
/// so may a generic function's.
fn drops_a_future(function: &Function) -> bool {
    let own = function.name.split_once("13drop_in_placeNC");
    function.size >= 80 && own.is_some_and(|it| !it.1.starts_with('I'))
}

/// A function that its name does not place goes with its callers, if they are all in one part.
pub fn of(functions: &[Function], parts: &Parts) -> Vec<&'static str> {
    let placed = |it: &Function| match parts.of(&it.name) {
        _ if it.is_pinned => Some(""),
        Some(ERRORS) if it.size >= SMALLEST_ERROR => Some(ERRORS),
        named if drops_a_future(it) => named,
        named if it.is_in_table => named.filter(|_| it.size >= SMALLEST_ENTRY),
        named => named.filter(|_| !may_be_merged(it)),
    };
    let mut fixed: Vec<_> = functions.iter().map(placed).collect();
    loop {
        let homes = spread(functions, &fixed);
        let mut is_settled = true;
        for (caller, home) in functions.iter().zip(&homes) {
            for &callee in &caller.callees {
                let is_entry = ![*home, ""].contains(&homes[callee]) && home.is_empty();
                let is_small = functions[callee].size < SMALLEST_ENTRY;
                let may_be_small = homes[callee] == ERRORS || drops_a_future(&functions[callee]);
                if is_entry && is_small && !may_be_small {
                    (fixed[callee], is_settled) = (Some(""), false);
                }
            }
        }
        if is_settled {
            return homes;
        }
    }
}

/// Cuts each family in two. Its parsers, its animators, its merging and what other families call go in a part
/// named like `j3d.read.tp`, so that a stage does not download the pages of J3D's files.
pub fn set_readers_apart(functions: &[Function], homes: &mut [&str], families: &[&str]) {
    let symbols: Vec<_> = functions.iter().map(|function| without_hashes(&function.name)).collect();
    let before = homes.to_vec();
    for &family in families {
        // Only a file's own page dissects it.
        let is_own = |&at: &usize| before[at] == family && !holds(&symbols[at], "dissect::trace");
        let parsers = format!("hexcavate_core::{}", family.replace('-', "::"));
        // Its parsers have a part already.
        if SHARED.iter().any(|(_, paths)| *paths == parsers) {
            continue;
        }
        let own_crate = format!("hexcavate_{}", family.replace('-', "_"));
        let is_root = |&at: &usize| {
            let has = |path: &str| holds(&symbols[at], path);
            // An iterator in the family's crate may name a parser's type.
            has(&parsers) && !has(&own_crate) || has("hexcavate_scene::animator") || has("merge")
        };
        let mut waiting: Vec<_> = (0..functions.len()).filter(is_root).collect();
        let mut users = BTreeSet::new();
        for (caller, &home) in functions.iter().zip(&before) {
            if home != family && families.contains(&home) {
                let called = caller.callees.iter().copied().filter(is_own);
                users.extend(
                    called.clone().any(|at| !holds(&symbols[at], &parsers)).then_some(home),
                );
                waiting.extend(called);
            }
        }
        let name = &*[vec![family, "read"], Vec::from_iter(users)].concat().join(".").leak();
        while let Some(at) = waiting.pop() {
            if is_own(&at) && std::mem::replace(&mut homes[at], name) != name {
                waiting.extend(&functions[at].callees);
            }
        }
    }
    for (home, symbol) in homes.iter_mut().zip(&symbols) {
        let pages = PAGES.iter().find(|it| it.0 == *home && holds(symbol, "dissect::trace"));
        *home = pages.map_or(home, |it| it.1);
    }
}

/// With more copies than this, a view that has several of the parts would fetch too much twice.
const MOST_COPIES: usize = 3;
/// No sample's first view waits for these, so they take any number of copies.
const LATER: &str = "\
    bmp bos catalogue code curves diff dissectors errors export galaxy glb gltf hazards import jpeg-progressive jq \
    kaitai layouts mkdd movie others overlays particles picking png returning save screen \
    small-files sms sound stage-files streams study symbols table together tools trace write ww";

fn is_later(part: &str) -> bool {
    LATER.split(' ').any(|later| part.split('.').next() == Some(later))
}

/// Takes out of its part whatever only the later parts lead to, so that it goes with those.
pub fn release_unreached(functions: &[Function], homes: &mut [&str]) {
    let called: HashSet<_> = functions.iter().flat_map(|it| &it.callees).collect();
    let mut waiting = Vec::from_iter(
        (0..functions.len()).filter(|at| functions[*at].is_pinned || !called.contains(at)),
    );
    let mut is_reached = vec![false; functions.len()];
    while let Some(at) = waiting.pop() {
        if !is_later(homes[at]) && !std::mem::replace(&mut is_reached[at], true) {
            waiting.extend(&functions[at].callees);
        }
    }
    let unreached = homes.iter_mut().zip(is_reached).filter(|it| !it.1 && !is_later(it.0));
    // These are whole libraries, which many parts would each have a copy of.
    unreached
        .filter(|it| !["crc", "codecs", "encodings", "fields", "inflate"].contains(it.0))
        .for_each(|it| *it.0 = "");
}

/// What a few parts share, and the first module has no use for, goes in each of them.
pub fn with_copies<'a>(functions: &[Function], homes: &[&'a str]) -> Vec<Vec<&'a str>> {
    let called: HashSet<_> = functions.iter().flat_map(|it| &it.callees).collect();
    let is_root =
        |at: usize| !homes[at].is_empty() || functions[at].is_pinned || !called.contains(&at);
    let mut users = vec![BTreeSet::new(); functions.len()];
    let mut waiting: Vec<_> =
        (0..functions.len()).filter(|&at| is_root(at)).map(|at| (at, homes[at])).collect();
    while let Some((at, user)) = waiting.pop() {
        if users[at].insert(user) {
            let shared = functions[at].callees.iter().filter(|&&it| !is_root(it));
            waiting.extend(shared.map(|&callee| (callee, user)));
        }
    }
    let stays = |users: &BTreeSet<&str>| {
        let early = users.iter().filter(|&&it| !is_later(it));
        users.contains("") || users.is_empty() || early.count() > MOST_COPIES
    };
    users
        .into_iter()
        .map(|users| if stays(&users) { vec![""] } else { Vec::from_iter(users) })
        .collect()
}

fn spread(functions: &[Function], fixed: &[Option<&'static str>]) -> Vec<&'static str> {
    let mut homes = fixed.to_vec();
    // One with no known caller is entered from JavaScript, through a shim of wasm-bindgen's.
    let called: HashSet<_> = functions.iter().flat_map(|it| &it.callees).collect();
    for root in (0..functions.len()).filter(|it| !called.contains(it)) {
        homes[root].get_or_insert("");
    }
    let mut waiting: Vec<_> = (0..functions.len()).collect();
    while let Some(caller) = waiting.pop() {
        let Some(home) = homes[caller] else { continue };
        for &callee in functions[caller].callees.iter().filter(|&&it| fixed[it].is_none()) {
            let shared = Some(if homes[callee].is_none_or(|it| it == home) { home } else { "" });
            if std::mem::replace(&mut homes[callee], shared) != shared {
                waiting.push(callee);
            }
        }
    }
    homes.into_iter().map(Option::unwrap_or_default).collect()
}

/// Symbols are in Rust's v0 mangling, where each word of a path follows its length, and a crate's
/// hash stands between `Cs` and `_`.
fn after_each_crates_hash(symbol: &str) -> impl Iterator<Item = &str> {
    symbol.split("Cs").skip(1).map(|piece| piece.split_once('_').map_or(piece, |it| it.1))
}

fn mangled(path: &str) -> String {
    path.split("::").map(|word| format!("{}{word}", word.len())).collect()
}

/// The compiler merges equal instances of generic functions, under any one of their names.
fn may_be_merged(function: &Function) -> bool {
    let own = after_each_crates_hash(&function.name).next().unwrap_or("");
    let is_library = LIBRARIES.iter().any(|name| own.starts_with(&mangled(name)));
    // Large ones are seldom equal.
    (function.name.starts_with("_RI") || is_library) && function.size < 3000
}

/// Also leaves out the crate that a copy of the function was made for, which comes last.
fn without_hashes(symbol: &str) -> String {
    let mut pieces: Vec<_> = after_each_crates_hash(symbol).collect();
    pieces.pop_if(|last| mangled(last.trim_start_matches(char::is_numeric)) == *last);
    pieces.join("_")
}

fn holds(symbol: &str, path: &str) -> bool {
    let is_whole = |(at, _)| !symbol[..at].ends_with(|c: char| c.is_ascii_digit());
    symbol.match_indices(&mangled(path)).any(is_whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_goes_by_its_path_or_else_with_its_callers() {
        let function = |path: &str, size, callees: &[usize]| Function {
            name: format!("_RNvCsx2tpq_{}", mangled(path)),
            size,
            is_pinned: path == "wasm::answer",
            callees: callees.into(),
            ..Function::default()
        };
        let functions = [
            function("wasm::answer", 900, &[1, 2, 3]),
            function("hexcavate_core::ta::map::read", 900, &[4, 5, 7]),
            function("hexcavate_core::ta::read", 900, &[5]),
            function("hexcavate_core::ta::is_one", 20, &[]),
            function("core::table_lookup", 900, &[]),
            function("alloc::push::hexcavate_oogl", 900, &[]),
            function("js_sys::callback", 900, &[7]),
            function("alloc::sort", 900, &[]),
        ];
        let parts = Parts::with_families(vec!["ta", "ta-map", "oogl"]);
        assert_eq!(of(&functions, &parts), ["", "ta-map", "ta", "", "ta-map", "", "", ""]);
        assert!(check_paths(&functions).is_err());
        let homes = with_copies(&functions, &of(&functions, &parts));
        assert_eq!(
            [&homes[4][..], &homes[5], &homes[7]],
            [&["ta-map"][..], &["ta", "ta-map"], &[""]]
        );

        let functions = [
            function("hexcavate_tp::open", 900, &[2]),
            function("hexcavate_j3d::page", 900, &[2]),
            function("hexcavate_j3d::import", 900, &[]),
        ];
        let mut homes = ["tp", "j3d", "j3d"];
        set_readers_apart(&functions, &mut homes, &["j3d", "tp"]);
        assert_eq!(homes, ["tp", "j3d", "j3d.read.tp"]);
    }
}
