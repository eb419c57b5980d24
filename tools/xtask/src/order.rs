//! Puts a module's like functions next to each other, since gzip looks back only 32 KiB.

use std::collections::{HashMap, HashSet, VecDeque};
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload};

/// Two functions are alike by the runs of this many bytes that both have.
const RUN: usize = 6;
/// A run that more functions have is always near anyway.
const COMMON: usize = 60;
const RECENT_BYTES: usize = 12_000;

pub fn by_likeness(module: &[u8]) -> Result<Vec<u8>> {
    let (mut imports, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imports += usize::from(matches!(import?.ty, wasmparser::TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = greedy(&bodies);
    let mut places = Vec::from_iter(0..(imports + order.len()) as u32);
    for (place, &body) in order.iter().enumerate() {
        places[imports + body] = (imports + place) as u32;
    }
    let mut ordered = Module::new();
    Ordered { order, places }.parse_core_module(&mut ordered, Parser::new(0), module)?;
    Ok(ordered.finish())
}

/// Takes each time the body that has the largest share of its runs among the recent bytes.
fn greedy(bodies: &[&[u8]]) -> Vec<usize> {
    let mut holders = HashMap::<&[u8], Vec<usize>>::new();
    let mut weights = Vec::new();
    for (at, body) in bodies.iter().enumerate() {
        let own: HashSet<_> = body.windows(RUN).collect();
        weights.push(1.0 / (own.len() + 20) as f32);
        own.into_iter().for_each(|run| holders.entry(run).or_default().push(at));
    }
    let holders =
        Vec::from_iter(holders.into_values().filter(|it| (2..COMMON).contains(&it.len())));
    let mut runs = vec![Vec::new(); bodies.len()];
    for (run, holders) in holders.iter().enumerate() {
        holders.iter().for_each(|&at| runs[at].push(run));
    }

    let (mut uses, mut scores) = (vec![0; holders.len()], vec![0; bodies.len()]);
    let (mut left, mut order) = (Vec::from_iter((0..bodies.len()).rev()), Vec::new());
    let (mut recent, mut size) = (VecDeque::new(), 0);
    loop {
        // The bits of floats that are not negative are in their order.
        let score = |at: &usize| (scores[left[*at]] as f32 * weights[left[*at]]).to_bits();
        let Some(best) = (0..left.len()).max_by_key(score) else { return order };
        let mut count = |body: usize, step: i32| {
            for &run in &runs[body] {
                uses[run] += step;
                if uses[run] == step.max(0) {
                    holders[run].iter().for_each(|&at| scores[at] += step);
                }
            }
        };
        let body = left.remove(best);
        count(body, 1);
        while let Some(old) = recent.pop_front_if(|_| size + bodies[body].len() > RECENT_BYTES) {
            count(old, -1);
            size -= bodies[old].len();
        }
        size += bodies[body].len();
        recent.push_back(body);
        order.push(body);
    }
}

struct Ordered {
    order: Vec<usize>,
    /// Each function's new index.
    places: Vec<u32>,
}

impl Reencode for Ordered {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(self.places[function as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&at| _ = functions.function(types[at]));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        let order = self.order.clone();
        order.into_iter().try_for_each(|at| self.parse_function_body(code, bodies[at].clone()))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_body_is_followed_by_the_one_most_like_it() {
        let bodies = ["abcdefgh", "stuvwxyz", "01234567", "stuvwxy!", "abcdefg?"];
        assert_eq!(super::greedy(&bodies.map(str::as_bytes)), [0, 4, 1, 3, 2]);
    }
}
