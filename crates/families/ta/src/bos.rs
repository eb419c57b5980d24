//! A script's text: found or decompiled, compiled with what it includes, and checked.

use std::collections::HashSet;

use hexcavate_core::ta::Script;
use hexcavate_core::ta::bos::{self, Compiled, Dialect, LONGEST_TEXT, Source};
use hexcavate_core::{ErrorKind, Format, Result, decode_text};
use hexcavate_document::outline::counted;
use hexcavate_document::write::stem_of;
use hexcavate_document::{
    Context, Document, Incoming, ListedLine, Listing, Notice, Purpose, Rewritten, Sources,
};
use hexcavate_scene::limits::require;
use hexcavate_vfs::{File, file_name, join, parent, stem};

use crate::around::Around;
use crate::keys::{COMPILER, KEEP, LINEAR, VERSION};
use crate::write::refusal;
use crate::{problems, unit};

const MOST_INCLUDES: usize = 256;

fn text_of(contents: &dyn hexcavate_core::Source) -> Result<String> {
    require(contents.size() <= LONGEST_TEXT as u64, || {
        "a script's text is over the limit of 8 MiB".into()
    })?;
    Ok(decode_text(&contents.read_all()?).into_owned())
}

/// The file at `name` from `folder`. It never lies outside the sources.
async fn included(sources: &Sources, folder: &str, name: &str) -> Option<File> {
    let path = name.split('/').try_fold(folder.to_owned(), |path, step| match step {
        ".." => (!path.is_empty()).then(|| parent(&path).to_owned()),
        "" | "." => Some(path),
        _ => Some(join(&path, step)),
    });
    sources.open(&path?).await.ok()
}

/// With whatever it includes: from beside `incoming`, or else from `folder`.
async fn gather(
    name: &str,
    text: &str,
    incoming: Option<&Incoming>,
    (sources, folder): (&Sources, &str),
) -> Result<Source> {
    let (mut source, mut seen, mut size) = (Source::new(name, text), HashSet::new(), 0);
    let mut waiting: Vec<_> =
        Source::includes(text).into_iter().map(|it| (it.to_owned(), String::new())).collect();
    while let Some((name, near)) = waiting.pop() {
        if !seen.insert(name.to_lowercase()) {
            continue;
        }
        require(seen.len() <= MOST_INCLUDES && size <= LONGEST_TEXT, || {
            format!("what it includes is over the limit of {MOST_INCLUDES} files or 8 MiB")
        })?;
        // It may count from the header that names it.
        let paths = [name.replace('\\', "/"), join(&near, &name.replace('\\', "/"))];
        for path in &paths {
            let contents = match incoming.and_then(|it| (it.beside)(path)) {
                None => included(sources, folder, path).await.map(|file| file.contents),
                found => found,
            };
            let Some(contents) = contents else { continue };
            let text = text_of(&*contents).map_err(|error| error.in_file(&name))?;
            waiting.extend(
                Source::includes(&text)
                    .into_iter()
                    .map(|it| (it.to_owned(), parent(path).to_owned())),
            );
            size += text.len();
            source.add(&name, &text);
            break;
        }
    }
    Ok(source)
}

/// In the dialect that the options give, or else as `earlier` was.
fn compile(source: &Source, earlier: Option<&Script>, cx: &Context) -> Result<Compiled> {
    let given = [COMPILER, LINEAR, VERSION]
        .map(|key| Some(format!("{}={} ", key.name, key.given(&cx.options)?)));
    let settings: String = given.into_iter().flatten().collect();
    let compiled =
        earlier.map_or_else(|| source.compile(Dialect::default()), |it| source.compile_like(it));
    match compiled {
        _ if !settings.is_empty() => source.compile(
            compiled.map(|it| it.dialect).unwrap_or_default().with(&settings).map_err(refusal)?,
        ),
        outcome => outcome,
    }
}

async fn script_at(sources: &Sources, path: &str) -> Option<Script> {
    sources.open(path).await.and_then(|it| it.parse(Script::parse)).ok()
}

async fn compiled(
    incoming: &Incoming,
    earlier: Option<Script>,
    path: &str,
    cx: &Context,
) -> Result<Rewritten> {
    let text = text_of(&*incoming.contents).map_err(|error| error.in_file(&incoming.name))?;
    let source = gather(&incoming.name, &text, Some(incoming), (cx, parent(path))).await?;
    let Compiled { bytes, dialect, mut warnings, .. } = compile(&source, earlier.as_ref(), cx)?;
    let script = Script::parse(&bytes)?;
    warnings.extend(problems::of_script(&script, false).into_iter().map(|it| it.text));
    let manner =
        if dialect == Dialect::default() { String::new() } else { format!(", as {dialect}") };
    let summary = format!(
        "Compiled {} into {}{manner}.",
        counted(script.routines.len(), "script"),
        file_name(path)
    );
    let kept = KEEP
        .is_on(&cx.options)
        .then(|| (join(parent(path), &format!("{}.bos", stem_of(incoming))), text));
    let mut beside = Vec::new();
    if let Some((path, text)) = kept {
        let old = cx.open(&path).await.and_then(|it| it.parse(|bytes| Ok(bytes.to_vec()))).ok();
        beside.push((path, like(&text, old.as_deref())));
    }
    Ok(Rewritten { bytes, beside, summary, warnings, ..Rewritten::default() })
}

/// With the encoding and line ends of the file that it replaces, or else those of the game's own.
fn like(text: &str, old: Option<&[u8]>) -> Vec<u8> {
    let has_returns = old.is_none_or(|it| it.contains(&b'\r'));
    let text = text.replace("\r\n", "\n").replace('\n', if has_returns { "\r\n" } else { "\n" });
    let mark = old.and_then(hexcavate_core::TextEncoding::marked).map_or("", |_| "\u{feff}");
    let encoded =
        old.and_then(|it| hexcavate_core::TextEncoding::of(it).encode(&[mark, &text].concat()));
    encoded.unwrap_or_else(|| text.into_bytes())
}

/// Into a COB, or into that of the unit whose model `file` is.
pub(crate) async fn import(file: &File, incoming: &Incoming, cx: &Context) -> Result<Rewritten> {
    if file.format == Format::Cob {
        return compiled(incoming, file.parse(Script::parse).ok(), &cx.path, cx).await;
    }
    let none = || refusal("a BOS goes into a COB, or into a model that has one");
    let game = Around::file(file, cx).await?;
    let found = unit::script_for(&game, game.unit_of_model(&cx.options).await.as_ref()).await?;
    let unit::Scripted { path, script } =
        found.filter(|_| file.format == Format::ThreeDo).ok_or_else(none)?;
    let done = compiled(incoming, Some(script), &path, cx).await?;
    Ok(Rewritten { elsewhere: Some(cx.open(&path).await?), ..done })
}

/// A COB that lies beside the text says how that is compiled.
pub(crate) async fn create(incoming: &Incoming, cx: &Context) -> Result<Rewritten> {
    let earlier =
        script_at(cx, &join(parent(&cx.path), &format!("{}.cob", stem_of(incoming)))).await;
    compiled(incoming, earlier, &cx.path, cx).await
}

/// The text beside it, if that compiles to it. An export is always decompiled, so that it needs no other file.
pub(crate) async fn listing(file: &File, cx: &Context) -> Result<Listing> {
    let (script, folder) = (file.parse(Script::parse)?, parent(&cx.path));
    let listing = |name: &str, text: String, about: String, compiled: Compiled| {
        let ends = compiled.lines.iter().skip(1).map(|it| it.0).chain([script.code.len() as u32]);
        let lines = compiled.lines.iter().zip(ends);
        let lines = lines.map(|(&(word, line), end)| ListedLine {
            line,
            word,
            span: script.span(word, end - word).into(),
        });
        Listing { name: name.into(), options: KEEP.with(1), text, about, lines: lines.collect() }
    };
    let (own, mut about) = (stem(file.name()), String::from("Decompiled."));
    let (mut name, mut copies) = (format!("{own}.bos"), 0);
    while cx.purpose == Purpose::Page
        && let Ok(found) = cx.open(&join(folder, &name)).await
    {
        let read = async {
            let text = text_of(&*found.contents)?;
            let compiled =
                gather(found.name(), &text, None, (cx, folder)).await?.compile_like(&script)?;
            Ok::<_, hexcavate_core::Error>((
                Script::parse(&compiled.bytes)?.is_same_program(&script),
                text,
                compiled,
            ))
        };
        if let Ok((true, text, compiled)) = read.await {
            return Ok(listing(found.name(), text, format!("This is {}.", found.name()), compiled));
        }
        // What is typed is never kept in the place of another text.
        about = format!("Decompiled, since {} does not compile to this code.", found.name());
        copies += 1;
        name = format!("{own}.edit{copies}.bos");
    }
    let text = bos::decompile(&script)?;
    let compiled = Source::new(&name, &text).compile(Dialect::default())?;
    Ok(listing(&name, text, about, compiled))
}

/// The page of a BOS file, with whatever keeps it from compiling or running.
pub(crate) async fn open(file: &File, cx: &Context) -> Result<Document> {
    let mut document = hexcavate_media::text(file, cx).await?;
    if !matches!(cx.purpose, Purpose::Check | Purpose::Page) {
        return Ok(document);
    }
    let path = join(parent(&cx.path), &format!("{}.cob", stem(file.name())));
    let earlier = script_at(cx, &path).await;
    if earlier.is_some() {
        document.link_fact("Compiled", file_name(&cx.spelling(&path).await?), &path);
    }
    let script = async {
        let source =
            gather(file.name(), &text_of(&*file.contents)?, None, (cx, parent(&cx.path))).await?;
        Script::parse(&compile(&source, earlier.as_ref(), cx)?.bytes)
    };
    match script.await {
        Ok(script) => document.notices.extend(problems::of_script(&script, false)),
        // The game's own scripts include files that it does not ship, and a part of one is no fault.
        Err(error) => {
            let is_missing =
                error.kind() == ErrorKind::NotFound && error.cause().starts_with("the script");
            let problem = is_missing.then(|| ("missing-script", Vec::new()));
            let offset = error.offset().filter(|_| error.file() == Some(file.name()));
            document.notices.push(Notice {
                problem,
                offset,
                ..Notice::warning(format!("It does not compile: {error}"))
            });
        }
    }
    Ok(document)
}
