//! Cuts a module's functions out into other modules. Binaryen's npm package has no `wasm-split`.
//!
//! The first module keeps a stub for each function that leaves, which calls through a table of its
//! own. A slot of that starts as an import, which `web/parts.js` supplies, until the part starts and
//! fills it. A part imports all else from the first module. wasm-opt drops what goes unused.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{self, Reencode, utils};
use wasm_encoder::{
    CodeSection, ConstExpr, ElementSection, Elements, EntityType, ExportKind, ExportSection,
    FunctionSection, ImportSection, Module, RawSection, RefType, SectionId, TableSection,
    TableType,
};
use wasmparser::{ElementItems, FunctionBody, Operator, Parser, Payload, TypeRef};

type Outcome<T = ()> = Result<T, reencode::Error>;

pub struct Cut<'a> {
    module: &'a [u8],
    homes: &'a [&'a str],
    types: &'a [u8],
    parameter_counts: Vec<u32>,
    /// For each function, its type; and its body, unless it is an import.
    functions: Vec<(u32, Option<FunctionBody<'a>>)>,
    /// The tables, memories and globals, each with its index among its kind.
    shared: Vec<(ExportKind, u32, EntityType)>,
    /// For each part, the functions outside it that it uses.
    borrowed: BTreeMap<&'a str, BTreeSet<u32>>,
    /// The function in each slot: those that are entered from outside their part, part by part.
    slots: Vec<u32>,
}

const SLOTS: &str = "slots";

fn export_name(kind: ExportKind, index: u32) -> String {
    let letter = match kind {
        ExportKind::Func => 'f',
        ExportKind::Table => 't',
        ExportKind::Memory => 'm',
        _ => 'g',
    };
    format!("{letter}{index:x}")
}

impl<'a> Cut<'a> {
    /// `homes` has the part of each function, with the nameless part for those that stay.
    pub fn new(module: &'a [u8], homes: &'a [&'a str]) -> Result<Self> {
        let (parameter_counts, functions, shared, borrowed, slots) = Default::default();
        let mut cut = Self {
            module,
            homes,
            types: &[],
            parameter_counts,
            functions,
            shared,
            borrowed,
            slots,
        };
        let (mut next_body, mut entered) = (0, BTreeSet::new());
        let plain = &mut reencode::RoundtripReencoder;
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::TypeSection(section) => {
                    cut.types =
                        &module[section.range().start as usize..section.range().end as usize];
                    for signature in section.into_iter_err_on_gc_types() {
                        cut.parameter_counts.push(signature?.params().len() as u32);
                    }
                }
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        let TypeRef::Func(signature) = import?.ty else {
                            anyhow::bail!("the module imports more than functions");
                        };
                        cut.functions.push((signature, None));
                    }
                    next_body = cut.functions.len();
                }
                Payload::FunctionSection(section) => {
                    for signature in section {
                        cut.functions.push((signature?, None));
                    }
                }
                Payload::TableSection(section) => {
                    for (index, table) in (0..).zip(section) {
                        let kind = plain.table_type(table?.ty)?.into();
                        cut.shared.push((ExportKind::Table, index, kind));
                    }
                }
                Payload::MemorySection(section) => {
                    for (index, memory) in (0..).zip(section) {
                        let kind = plain.memory_type(memory?)?.into();
                        cut.shared.push((ExportKind::Memory, index, kind));
                    }
                }
                Payload::GlobalSection(section) => {
                    for (index, global) in (0..).zip(section) {
                        let kind = plain.global_type(global?.ty)?.into();
                        cut.shared.push((ExportKind::Global, index, kind));
                    }
                }
                Payload::ElementSection(section) => {
                    for element in section {
                        let ElementItems::Functions(indices) = element?.items else { continue };
                        entered.extend(indices.into_iter().collect::<Result<Vec<_>, _>>()?);
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    let home = homes[next_body];
                    for operator in body.get_operators_reader()? {
                        if let Operator::Call { function_index } = operator?
                            && homes[function_index as usize] != home
                        {
                            entered.insert(function_index);
                            cut.borrowed.entry(home).or_default().insert(function_index);
                        }
                    }
                    cut.functions[next_body].1 = Some(body);
                    next_body += 1;
                }
                _ => {}
            }
        }
        cut.borrowed.remove("");
        cut.slots.extend(entered.into_iter().filter(|&it| !homes[it as usize].is_empty()));
        cut.slots.sort_by_key(|&function| homes[function as usize]);
        Ok(cut)
    }

    fn slot_table(&self) -> TableType {
        let size = self.slots.len() as u64;
        let element_type = RefType::FUNCREF;
        TableType {
            element_type,
            table64: false,
            minimum: size,
            maximum: Some(size),
            shared: false,
        }
    }

    /// `namespace` gives the module name under which a part's stand-ins are imported.
    pub fn first(&self, namespace: &dyn Fn(&str) -> String) -> Result<Vec<u8>> {
        let imports = self.functions.iter().take_while(|(_, body)| body.is_none()).count() as u32;
        let tables =
            self.shared.iter().filter(|(kind, ..)| *kind == ExportKind::Table).count() as u32;
        let mut first = First { cut: self, namespace, imports, tables, next_body: imports };
        let mut module = Module::new();
        first.parse_core_module(&mut module, Parser::new(0), self.module)?;
        Ok(module.finish())
    }

    pub fn part(&self, name: &str) -> Result<Vec<u8>> {
        let own = (0..self.homes.len() as u32).filter(|&it| self.homes[it as usize] == name);
        let borrowed = self.borrowed.get(name).into_iter().flatten().copied();
        let mut part = Part(borrowed.clone().chain(own.clone()).zip(0..).collect());

        let mut imports = ImportSection::new();
        imports.import("primary", SLOTS, self.slot_table());
        for &(kind, index, entity) in &self.shared {
            imports.import("primary", &export_name(kind, index), entity);
        }
        for function in borrowed {
            let signature = EntityType::Function(self.functions[function as usize].0);
            imports.import("primary", &export_name(ExportKind::Func, function), signature);
        }
        let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
        for (signature, body) in own.map(|function| &self.functions[function as usize]) {
            functions.function(*signature);
            part.parse_function_body(&mut code, body.clone().expect("imports stay"))?;
        }
        let is_own = |function: &u32| self.homes[*function as usize] == name;
        let entries: Vec<_> =
            self.slots.iter().filter(|it| is_own(it)).map(|it| part.0[it]).collect();
        let start = ConstExpr::i32_const(self.slots.iter().position(is_own).unwrap_or(0) as i32);
        let mut elements = ElementSection::new();
        elements.active(None, &start, Elements::Functions(entries.into()));

        let mut module = Module::new();
        module.section(&RawSection { id: SectionId::Type as u8, data: self.types });
        module.section(&imports).section(&functions).section(&elements).section(&code);
        Ok(module.finish())
    }
}

/// The new index of each function that a part has or uses.
struct Part(HashMap<u32, u32>);

impl Reencode for Part {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Outcome<u32> {
        Ok(self.0[&function])
    }

    /// The table of slots comes first.
    fn table_index(&mut self, table: u32) -> Outcome<u32> {
        Ok(table + 1)
    }
}

struct First<'a> {
    cut: &'a Cut<'a>,
    namespace: &'a dyn Fn(&str) -> String,
    /// How many the whole module has. The stand-ins follow its imports, and the slots its tables.
    imports: u32,
    tables: u32,
    next_body: u32,
}

impl Reencode for First<'_> {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Outcome<u32> {
        Ok(function + if function < self.imports { 0 } else { self.cut.slots.len() as u32 })
    }

    fn parse_import_section(
        &mut self,
        imports: &mut ImportSection,
        section: wasmparser::ImportSectionReader<'_>,
    ) -> Outcome {
        utils::parse_import_section(self, imports, section)?;
        for (slot, &function) in self.cut.slots.iter().enumerate() {
            let namespace = (self.namespace)(self.cut.homes[function as usize]);
            let signature = EntityType::Function(self.cut.functions[function as usize].0);
            imports.import(&namespace, &slot.to_string(), signature);
        }
        Ok(())
    }

    fn parse_table_section(
        &mut self,
        tables: &mut TableSection,
        section: wasmparser::TableSectionReader<'_>,
    ) -> Outcome {
        utils::parse_table_section(self, tables, section)?;
        tables.table(self.cut.slot_table());
        Ok(())
    }

    fn parse_export_section(
        &mut self,
        exports: &mut ExportSection,
        section: wasmparser::ExportSectionReader<'_>,
    ) -> Outcome {
        utils::parse_export_section(self, exports, section)?;
        exports.export(SLOTS, ExportKind::Table, self.tables);
        for &(kind, index, _) in &self.cut.shared {
            exports.export(&export_name(kind, index), kind, index);
        }
        let lent: BTreeSet<_> = self.cut.borrowed.values().flatten().collect();
        for &function in lent {
            let name = export_name(ExportKind::Func, function);
            exports.export(&name, ExportKind::Func, self.function_index(function)?);
        }
        Ok(())
    }

    fn parse_element_section(
        &mut self,
        elements: &mut ElementSection,
        section: wasmparser::ElementSectionReader<'_>,
    ) -> Outcome {
        utils::parse_element_section(self, elements, section)?;
        let stand_ins: Vec<_> = (self.imports..).take(self.cut.slots.len()).collect();
        let (table, start) = (Some(self.tables), ConstExpr::i32_const(0));
        elements.active(table, &start, Elements::Functions(stand_ins.into()));
        Ok(())
    }

    fn parse_function_body(&mut self, code: &mut CodeSection, body: FunctionBody<'_>) -> Outcome {
        let function = self.next_body;
        self.next_body += 1;
        if self.cut.homes[function as usize].is_empty() {
            return utils::parse_function_body(self, code, body);
        }
        let mut stub = wasm_encoder::Function::new([]);
        let mut sink = stub.instructions();
        if let Some(slot) = self.cut.slots.iter().position(|&other| other == function) {
            let signature = self.cut.functions[function as usize].0;
            (0..self.cut.parameter_counts[signature as usize])
                .for_each(|it| _ = sink.local_get(it));
            sink.i32_const(slot as i32).call_indirect(self.tables, signature);
        } else {
            sink.unreachable();
        }
        sink.end();
        code.function(&stub);
        Ok(())
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: wasmparser::CustomSectionReader<'_>,
    ) -> Outcome {
        Ok(())
    }
}
