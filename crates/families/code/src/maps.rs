//! Finds the symbol map that is a program's own. A disc may also hold those of other builds.

use std::cmp::Reverse;

use hexcavate_core::SortOnKey;
use hexcavate_core::code::SymbolMap;
use hexcavate_document::{Context, Descend, Walk};
use hexcavate_vfs::{Entry, file_name, has_suffix, join, parent, stem};

use crate::image::{Image, Symbols};

/// A main program's map is among the largest.
const MOST_TRIED: usize = 6;
const MOST_LOOKED_AT: usize = 20_000;
/// Of its functions, the share that must end as functions do.
const LEAST_FIT: f64 = 0.8;

/// The disc that `path` is on, or else its folder.
fn home(path: &str) -> &str {
    let mut folders =
        std::iter::successors(Some(parent(path)), |it| (!it.is_empty()).then(|| parent(it)));
    folders.find(|it| ["sys", "files"].contains(&file_name(it))).map_or(parent(path), parent)
}

/// The largest first.
async fn candidates(cx: &Context, home: &str) -> Vec<(String, Entry)> {
    let Ok(folder) = cx.find(home).await else { return Vec::new() };
    let (mut walk, mut maps) = (Walk::inside(&folder, Descend::Folders), Vec::new());
    for _ in 0..MOST_LOOKED_AT {
        match walk.next().await {
            Some(Ok(it)) if has_suffix(&it.path, &["map"]) && !it.entry.is_folder() => {
                maps.push((
                    Reverse(it.entry.size().await.unwrap_or(0)),
                    join(home, &it.path),
                    it.entry,
                ));
            }
            Some(_) => {}
            None => break,
        }
    }
    maps.sort_on_key(|it| it.0);
    maps.into_iter().map(|it| (it.1, it.2)).collect()
}

/// Names what it can, and gives the path of the map.
pub(crate) async fn name(image: &mut Image, cx: &Context) -> Option<String> {
    let home = home(&cx.path);
    let maps = cx.memo(home, candidates(cx, home)).await;
    if image.module.is_some() {
        let main = async {
            let (program, _) =
                Image::read(&cx.open(&join(home, "sys/main.dol")).await.ok()?).ok()?;
            best(&program, maps.iter().take(MOST_TRIED)).await
        };
        image.outer_symbols =
            (*cx.memo(home, main).await).clone().map(|it| it.1).unwrap_or_default();
    }
    let own = stem(file_name(&cx.path));
    let namesakes = maps.iter().filter(|it| stem(file_name(&it.0)).eq_ignore_ascii_case(own));
    let others = maps.iter().take(if image.module.is_some() { 0 } else { MOST_TRIED });
    let (path, symbols) = best(image, namesakes.take(MOST_TRIED).chain(others)).await?;
    image.symbols.extend(symbols);
    Some(path)
}

async fn best(
    image: &Image,
    maps: impl Iterator<Item = &(String, Entry)>,
) -> Option<(String, Symbols)> {
    let (mut found, mut best) = (None, LEAST_FIT);
    for (path, entry) in maps {
        let Ok(map) = entry.open().await.and_then(|it| it.parse(|it| Ok(SymbolMap::parse(it))))
        else {
            continue;
        };
        let symbols = placed(image, map);
        let fit = fit(image, &symbols);
        if fit > best {
            (found, best) = (Some((path.clone(), symbols)), fit);
        }
    }
    found
}

/// A module's map counts from the start of each section, and has those that are not empty in order.
fn placed(image: &Image, map: SymbolMap) -> Symbols {
    let used = image.module.iter().flat_map(|it| &it.sections).filter(|it| it.span.len > 0);
    let starts = Vec::from_iter(used.map(|it| it.span.start as u32));
    let place = |section: usize, address: u32| match image.module {
        Some(_) => starts.get(section).filter(|&&it| it != 0)?.checked_add(address),
        None => Some(address),
    };
    map.symbols
        .into_iter()
        .filter_map(|it| Some((place(it.section, it.address)?, (it.name, it.size))))
        .collect()
}

fn fit(image: &Image, symbols: &Symbols) -> f64 {
    let is_code =
        |offset: u64| image.sections.iter().any(|it| it.is_code && it.span.contains(offset));
    let ends = symbols.iter().filter(|it| it.1.1 >= 4).filter_map(|(&address, (_, size))| {
        let offset = image.offset_of(address).filter(|&it| is_code(it))?;
        // Opcode 18 is a jump, and 19 has the returns.
        Some(
            image
                .word(offset + u64::from(*size) - 4)
                .is_some_and(|word| matches!(word >> 26, 18 | 19)),
        )
    });
    let (fitting, all) =
        ends.fold((0_u32, 0_u32), |(fitting, all), fits| (fitting + u32::from(fits), all + 1));
    f64::from(fitting) / f64::from(all.max(1))
}
