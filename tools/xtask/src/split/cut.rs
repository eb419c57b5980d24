//! Cuts a module's functions out into other modules. Binaryen's npm package has no `wasm-split`.
//!
//! The first module keeps a stub for each function that leaves, which calls through a table of its
//! own. A part fills its slots of that as it starts. A stub that finds its slot empty first calls the
//! part's import, which `web/parts.js` supplies. A part imports all else from the first module.
//! wasm-opt drops what goes unused.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{self, Reencode, utils};
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, ElementSection, Elements, EntityType, ExportKind,
    ExportSection, FunctionSection, ImportSection, Module, RawSection, RefType, SectionId,
    TableSection, TableType, TypeSection, ValType,
};
use wasmparser::{ElementItems, FunctionBody, Operator, Parser, Payload, TypeRef};

type Outcome<T = ()> = Result<T, reencode::Error>;

pub struct Cut<'a> {
    module: &'a [u8],
    homes: &'a [Vec<&'a str>],
    /// But for the nameless one.
    pub parts: Vec<&'a str>,
    types: &'a [u8],
    parameter_counts: Vec<u32>,
    /// For each function, its type; and its body, unless it is an import.
    functions: Vec<(u32, Option<FunctionBody<'a>>)>,
    /// The tables, memories and globals, each with its index among its kind.
    shared: Vec<(ExportKind, u32, EntityType)>,
    /// For each part, the functions outside it that it uses.
    borrowed: BTreeMap<&'a str, BTreeSet<u32>>,
    /// All of those, in order. They are lent through a table, which is half the size of exports.
    lent: Vec<u32>,
    import_names: Vec<&'a str>,
    /// The function in each slot: those that are entered from outside their part, part by part.
    slots: Vec<u32>,
}

const SLOTS: &str = "slots";
const LENT: &str = "lent";

/// wasm-bindgen's names end in hashes, which do not compress.
fn import_name(index: usize) -> String {
    format!("i{index}")
}

fn export_name(kind: ExportKind, index: u32) -> String {
    let letter = match kind {
        ExportKind::Table => 't',
        ExportKind::Memory => 'm',
        _ => 'g',
    };
    format!("{letter}{index:x}")
}

fn table_for(functions: &[u32]) -> TableType {
    let (element_type, size) = (RefType::FUNCREF, functions.len() as u64);
    TableType { element_type, table64: false, minimum: size, maximum: Some(size), shared: false }
}

impl<'a> Cut<'a> {
    /// `homes` has the parts of each function, with the nameless part for those that stay.
    pub fn new(module: &'a [u8], homes: &'a [Vec<&'a str>]) -> Result<Self> {
        let (parameter_counts, functions, shared, borrowed, lent, slots) = Default::default();
        let parts: BTreeSet<_> =
            homes.iter().flatten().copied().filter(|it| !it.is_empty()).collect();
        let mut cut = Self {
            module,
            homes,
            parts: parts.into_iter().collect(),
            lent,
            import_names: Vec::new(),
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
                        let import = import?;
                        cut.import_names.push(import.name);
                        let TypeRef::Func(signature) = import.ty else {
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
                    for operator in body.get_operators_reader()? {
                        let Operator::Call { function_index } = operator? else { continue };
                        for home in &homes[next_body] {
                            if !homes[function_index as usize].contains(home) {
                                entered.insert(function_index);
                                cut.borrowed.entry(home).or_default().insert(function_index);
                            }
                        }
                    }
                    cut.functions[next_body].1 = Some(body);
                    next_body += 1;
                }
                _ => {}
            }
        }
        cut.borrowed.remove("");
        cut.lent.extend(cut.borrowed.values().flatten().collect::<BTreeSet<_>>());
        cut.slots.extend(entered.into_iter().filter(|&it| homes[it as usize] != [""]));
        cut.slots.sort_by_key(|&function| &homes[function as usize]);
        Ok(cut)
    }

    /// wasm-bindgen's script, made to fit the first module.
    pub fn bindings(&self, mut script: String) -> Result<String> {
        for (index, name) in self.import_names.iter().enumerate() {
            let key = format!(" {name}:");
            anyhow::ensure!(script.contains(&key), "the bindings do not supply {name}");
            script = script.replace(&key, &format!(" {}:", import_name(index)));
        }
        Ok(script)
    }

    /// `namespace` gives the module name of a part's import.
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
        let is_own = |function: &u32| self.homes[*function as usize].contains(&name);
        let own = (0..self.homes.len() as u32).filter(is_own);
        let borrowed = self.borrowed.get(name).into_iter().flatten().copied();
        let mut part = Part(borrowed.clone().chain(own.clone()).zip(0..).collect());

        let mut imports = ImportSection::new();
        imports.import("primary", SLOTS, table_for(&self.slots));
        for &(kind, index, entity) in &self.shared {
            imports.import("primary", &export_name(kind, index), entity);
        }
        for function in borrowed {
            let signature = EntityType::Function(self.functions[function as usize].0);
            let place = self.lent.partition_point(|&it| it < function);
            imports.import(LENT, &place.to_string(), signature);
        }
        let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
        for (signature, body) in own.map(|function| &self.functions[function as usize]) {
            functions.function(*signature);
            part.parse_function_body(&mut code, body.clone().expect("imports stay"))?;
        }
        let (mut elements, mut start) = (ElementSection::new(), 0);
        for run in self.slots.chunk_by(|a, b| is_own(a) == is_own(b)) {
            if is_own(&run[0]) {
                let entries = Elements::Functions(run.iter().map(|it| part.0[it]).collect());
                elements.active(None, &ConstExpr::i32_const(start), entries);
            }
            start += run.len() as i32;
        }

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
    /// How many the whole module has. The parts' follow its imports, and the slots its tables.
    imports: u32,
    tables: u32,
    next_body: u32,
}

impl Reencode for First<'_> {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Outcome<u32> {
        Ok(function + if function < self.imports { 0 } else { self.cut.parts.len() as u32 })
    }

    /// Adds the type of a part's import, and then that of its guard.
    fn parse_type_section(
        &mut self,
        types: &mut TypeSection,
        section: wasmparser::TypeSectionReader<'_>,
    ) -> Outcome {
        utils::parse_type_section(self, types, section)?;
        types.ty().function([], []);
        types.ty().function([ValType::I32], [ValType::I32]);
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: wasmparser::FunctionSectionReader<'_>,
    ) -> Outcome {
        utils::parse_function_section(self, functions, section)?;
        for _ in &self.cut.parts {
            functions.function(self.cut.parameter_counts.len() as u32 + 1);
        }
        Ok(())
    }

    /// Adds each part's guard, which takes a slot's number and gives it back once that is filled.
    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: wasmparser::CodeSectionReader<'_>,
    ) -> Outcome {
        utils::parse_code_section(self, code, section)?;
        for import in (self.imports..).take(self.cut.parts.len()) {
            let mut guard = wasm_encoder::Function::new([]);
            let mut sink = guard.instructions();
            sink.local_get(0).table_get(self.tables).ref_is_null();
            sink.if_(BlockType::Empty).call(import).end().local_get(0).end();
            code.function(&guard);
        }
        Ok(())
    }

    fn parse_import_section(
        &mut self,
        imports: &mut ImportSection,
        section: wasmparser::ImportSectionReader<'_>,
    ) -> Outcome {
        for (index, import) in section.into_imports().enumerate() {
            let import = import?;
            imports.import(import.module, &import_name(index), self.entity_type(import.ty)?);
        }
        let signature = EntityType::Function(self.cut.parameter_counts.len() as u32);
        for part in &self.cut.parts {
            imports.import(&(self.namespace)(part), "load", signature);
        }
        Ok(())
    }

    fn parse_table_section(
        &mut self,
        tables: &mut TableSection,
        section: wasmparser::TableSectionReader<'_>,
    ) -> Outcome {
        utils::parse_table_section(self, tables, section)?;
        tables.table(table_for(&self.cut.slots)).table(table_for(&self.cut.lent));
        Ok(())
    }

    fn parse_element_section(
        &mut self,
        elements: &mut ElementSection,
        section: wasmparser::ElementSectionReader<'_>,
    ) -> Outcome {
        utils::parse_element_section(self, elements, section)?;
        let lent = self.cut.lent.iter().map(|&it| self.function_index(it));
        let lent = Elements::Functions(lent.collect::<Outcome<_>>()?);
        elements.active(Some(self.tables + 1), &ConstExpr::i32_const(0), lent);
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
        exports.export(LENT, ExportKind::Table, self.tables + 1);
        Ok(())
    }

    fn parse_function_body(&mut self, code: &mut CodeSection, body: FunctionBody<'_>) -> Outcome {
        let function = self.next_body;
        self.next_body += 1;
        let home = self.cut.homes[function as usize][0];
        let Some(part) = self.cut.parts.iter().position(|&it| it == home) else {
            return utils::parse_function_body(self, code, body);
        };
        let mut stub = wasm_encoder::Function::new([]);
        let mut sink = stub.instructions();
        if let Some(slot) = self.cut.slots.iter().position(|&other| other == function) {
            let signature = self.cut.functions[function as usize].0;
            (0..self.cut.parameter_counts[signature as usize])
                .for_each(|it| _ = sink.local_get(it));
            let guard = self.cut.functions.len() + self.cut.parts.len() + part;
            sink.i32_const(slot as i32).call(guard as u32).call_indirect(self.tables, signature);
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
