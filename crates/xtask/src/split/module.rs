//! Reading and renaming a module's functions.

use anyhow::{Context, Result};
use wasmparser::{
    ElementItems, ExternalKind, KnownCustom, Name, Operator, Parser, Payload, TypeRef, ValType,
};

#[derive(Default)]
pub struct Function {
    pub name: String,
    pub size: usize,
    /// An import, an export, or one that takes a vector, which JavaScript could not stand in for.
    pub is_pinned: bool,
    /// Whether it is called through a pointer too.
    pub is_in_table: bool,
    pub callees: Vec<usize>,
}

/// In the order of their indices, imports included.
pub fn functions(module: &[u8]) -> Result<Vec<Function>> {
    let (mut all, mut has_vector) = (Vec::<Function>::new(), Vec::new());
    let mut next_body = 0;
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::TypeSection(section) => {
                for it in section.into_iter_err_on_gc_types() {
                    let it = it?;
                    has_vector.push([it.params(), it.results()].concat().contains(&ValType::V128));
                }
            }
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    let function = Function { is_pinned: true, ..Function::default() };
                    all.extend(matches!(import?.ty, TypeRef::Func(_)).then_some(function));
                }
                next_body = all.len();
            }
            Payload::FunctionSection(section) => {
                for it in section {
                    all.push(Function {
                        is_pinned: has_vector[it? as usize],
                        ..Function::default()
                    });
                }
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

/// The names of functions become those of exports and imports, so they are made short.
pub fn renamed(module: &[u8], count: usize) -> Result<Vec<u8>> {
    let mut copy = wasm_encoder::Module::new();
    for payload in Parser::new(0).parse_all(module) {
        if let Some((id @ 1.., range)) = payload?.as_section() {
            let data = &module[range.start as usize..range.end as usize];
            copy.section(&wasm_encoder::RawSection { id, data });
        }
    }
    let (mut names, mut section) = (wasm_encoder::NameMap::new(), wasm_encoder::NameSection::new());
    (0..count as u32).for_each(|index| names.append(index, &format!("f{index}")));
    section.functions(&names);
    copy.section(&section);
    Ok(copy.finish())
}
