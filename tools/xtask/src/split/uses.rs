//! The addresses that each function takes, from the relocations in the linker's output.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use wasmparser::{KnownCustom, Linking, Parser, Payload, RelocationType, SymbolInfo};

use super::module::{self, segment_address};

/// What a function takes the address of, and whatever that points to in turn.
#[derive(Default)]
pub struct Uses {
    /// Read-only stretches of memory.
    pub constants: Vec<Range<usize>>,
    pub functions: Vec<String>,
}

/// A symbol's place in the linker's table, and the offset in its section of the bytes that name it.
type Mentions = BTreeSet<(u64, usize)>;

/// By the function's name.
pub fn of(linked: &[u8]) -> Result<HashMap<String, Uses>> {
    let functions = module::functions(linked)?;
    let (mut symbols, mut is_constant) = (Vec::new(), Vec::new());
    let (mut bodies, mut segments) = (Vec::new(), Vec::new());
    let (mut in_code, mut in_data, mut code_start) = (Mentions::new(), Mentions::new(), 0);
    for payload in Parser::new(0).parse_all(linked) {
        match payload? {
            code @ Payload::CodeSectionStart { .. } => {
                code_start = code.as_section().map_or(0, |(_, range)| range.start);
            }
            Payload::CodeSectionEntry(body) => {
                bodies.push(body.range().start - code_start..body.range().end - code_start);
            }
            Payload::DataSection(section) => {
                let start = section.range().start;
                for segment in section {
                    let segment = segment?;
                    let offset = segment.range.end - segment.data.len() as u64 - start;
                    segments.push((offset, segment_address(&segment)?));
                }
            }
            Payload::CustomSection(section) => match section.as_known() {
                KnownCustom::Linking(linking) => {
                    for part in linking {
                        match part? {
                            Linking::SymbolTable(all) => {
                                symbols = all.into_iter().collect::<Result<_, _>>()?;
                            }
                            Linking::SegmentInfo(all) => {
                                for segment in all {
                                    is_constant.push(segment?.name == ".rodata");
                                }
                            }
                            _ => {}
                        }
                    }
                }
                KnownCustom::Reloc(relocations) => {
                    let mentions = match section.name() {
                        "reloc.CODE" => &mut in_code,
                        "reloc.DATA" => &mut in_data,
                        _ => continue,
                    };
                    for entry in relocations.entries() {
                        let entry = entry?;
                        // A call takes no address, and a type is no symbol.
                        if !matches!(
                            entry.ty,
                            RelocationType::FunctionIndexLeb | RelocationType::TypeIndexLeb
                        ) {
                            mentions.insert((entry.offset.into(), entry.index as usize));
                        }
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }
    ensure!(!in_code.is_empty(), "the linker left no relocations");

    let within = |mentions: &Mentions, bytes: Range<u64>| {
        mentions.range((bytes.start, 0)..(bytes.end, 0)).map(|it| it.1).collect::<Vec<_>>()
    };
    let mut all = HashMap::<String, Uses>::new();
    for (function, body) in functions[functions.len() - bodies.len()..].iter().zip(bodies) {
        let uses = all.entry(function.name.clone()).or_default();
        let (mut waiting, mut seen) = (within(&in_code, body), BTreeSet::new());
        while let Some(symbol) = waiting.pop() {
            match symbols.get(symbol).context("a relocation has no symbol")? {
                _ if !seen.insert(symbol) => {}
                SymbolInfo::Func { index, .. } => {
                    uses.functions.push(functions[*index as usize].name.clone());
                }
                SymbolInfo::Data { symbol: Some(data), .. } => {
                    // Zeroed memory has no segment.
                    let Some(&(offset, address)) = segments.get(data.index as usize) else {
                        continue;
                    };
                    let start = offset + u64::from(data.offset);
                    waiting.extend(within(&in_data, start..start + u64::from(data.size)));
                    if is_constant[data.index as usize] {
                        let start = address + data.offset as usize;
                        uses.constants.push(start..start + data.size as usize);
                    }
                }
                _ => {}
            }
        }
    }
    Ok(all)
}
