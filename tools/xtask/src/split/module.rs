//! Reading and rewriting a module's functions and data.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use wasm_encoder::{ConstExpr, DataSection, RawSection, SectionId};
use wasmparser::{
    Data, DataKind, ElementItems, ExternalKind, KnownCustom, Name, Operator, Parser, Payload,
    TypeRef,
};

#[derive(Default)]
pub struct Function {
    pub name: String,
    pub size: usize,
    /// An import or an export.
    pub is_pinned: bool,
    /// Whether it is called through a pointer too.
    pub is_in_table: bool,
    /// Those that it calls, or takes the address of.
    pub callees: Vec<usize>,
}

/// In the order of their indices, imports included.
pub fn functions(module: &[u8]) -> Result<Vec<Function>> {
    let mut all = Vec::<Function>::new();
    let mut next_body = 0;
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    let function = Function { is_pinned: true, ..Function::default() };
                    all.extend(matches!(import?.ty, TypeRef::Func(_)).then_some(function));
                }
                next_body = all.len();
            }
            Payload::FunctionSection(section) => {
                all.extend((0..section.count()).map(|_| Function::default()));
            }
            Payload::ExportSection(section) => {
                for export in section {
                    let export = export?;
                    if export.kind == ExternalKind::Func {
                        all[export.index as usize].is_pinned = true;
                    }
                }
            }
            Payload::ElementSection(section) => {
                for element in section {
                    let ElementItems::Functions(indices) = element?.items else { continue };
                    for index in indices {
                        all[index? as usize].is_in_table = true;
                    }
                }
            }
            Payload::CodeSectionEntry(body) => {
                let function = all.get_mut(next_body).context("a body has no function")?;
                next_body += 1;
                function.size = body.as_bytes().len();
                for operator in body.get_operators_reader()? {
                    if let Operator::Call { function_index } = operator? {
                        function.callees.push(function_index as usize);
                    }
                }
            }
            Payload::CustomSection(section) => {
                let KnownCustom::Name(names) = section.as_known() else { continue };
                for part in names {
                    let Name::Function(names) = part? else { continue };
                    for naming in names {
                        let naming = naming?;
                        all[naming.index as usize].name = naming.name.to_owned();
                    }
                }
            }
            _ => {}
        }
    }
    Ok(all)
}

pub fn segment_address(segment: &Data<'_>) -> Result<usize> {
    if let DataKind::Active { offset_expr, .. } = &segment.kind
        && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
    {
        return Ok(value as usize);
    }
    bail!("a data segment has no fixed address")
}

/// Blanks these stretches of the module's data, and gives its memory as it was.
pub fn take_data(module: &mut [u8], stretches: &[Range<usize>]) -> Result<Vec<u8>> {
    let mut segments = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        let Payload::DataSection(section) = payload? else { continue };
        for segment in section {
            let segment = segment?;
            let end = segment.range.end as usize;
            segments.push((segment_address(&segment)?, end - segment.data.len()..end));
        }
    }
    let end = segments.iter().map(|(address, stored)| address + stored.len()).max();
    let mut memory = vec![0; end.unwrap_or(0)];
    for (address, stored) in &segments {
        memory[*address..][..stored.len()].copy_from_slice(&module[stored.clone()]);
    }
    let mut blanked = memory.clone();
    stretches.iter().for_each(|bytes| blanked[bytes.clone()].fill(0));
    for (address, stored) in segments {
        module[stored.clone()].copy_from_slice(&blanked[address..][..stored.len()]);
    }
    Ok(memory)
}

/// The part, made to write these stretches of `memory` as it starts.
pub fn with_data(part: &[u8], memory: &[u8], stretches: &[Range<usize>]) -> Result<Vec<u8>> {
    let (mut copy, mut data) = (wasm_encoder::Module::new(), DataSection::new());
    for payload in Parser::new(0).parse_all(part) {
        if let Some((id @ 1.., range)) = payload?.as_section()
            && id != SectionId::DataCount as u8
        {
            copy.section(&RawSection { id, data: &part[range.start as usize..range.end as usize] });
        }
    }
    for bytes in stretches {
        let address = ConstExpr::i32_const(bytes.start as i32);
        data.active(0, &address, memory[bytes.clone()].iter().copied());
    }
    copy.section(&data);
    Ok(copy.finish())
}
