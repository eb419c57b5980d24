//! One record, laid out flat: a column for each of its innermost fields.

use std::cmp::Ordering;
use std::collections::HashMap;

use hexcavate_core::{Dissection, Field, Role, Source, Span, Value};

/// A longer array, or a group of more fields, takes one cell that gives their number.
const LONGEST_ARRAY: u64 = 16;
const LARGEST_GROUP: u64 = 64;
const IN_SIGHT: usize = 6;
const DEEPEST: usize = 3;
/// Longer bulk data is given by its size.
const LONGEST_HEX: u64 = 16;

#[derive(Clone, Debug)]
pub struct Cell {
    pub value: Value,
    pub meaning: Option<String>,
    pub span: Span,
}

#[derive(Default)]
pub(crate) struct Columns {
    pub(crate) names: Vec<String>,
    places: HashMap<String, usize>,
}

struct Flattener<'a> {
    dissection: &'a Dissection,
    bytes: &'a dyn Source,
    columns: &'a mut Columns,
    cells: Vec<Option<Cell>>,
}

impl Columns {
    pub(crate) fn cells(
        &mut self,
        dissection: &Dissection,
        bytes: &dyn Source,
        record: &Field,
    ) -> Vec<Option<Cell>> {
        let mut flattener = Flattener { dissection, bytes, columns: self, cells: Vec::new() };
        flattener.add(record, record.name(), 0);
        flattener.cells
    }

    fn place(&mut self, name: &str) -> usize {
        self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }
}

impl Flattener<'_> {
    fn add(&mut self, field: &Field, name: &str, depth: usize) {
        let count = self.dissection.child_count(field);
        let is_list = depth > 0 && self.dissection.has_records(Some(field));
        let most =
            if is_list || field.type_name == "array" { LONGEST_ARRAY } else { LARGEST_GROUP };
        let parts = match count <= most && depth < DEEPEST {
            true => self.dissection.children(field, 0..count),
            false => Vec::new(),
        };
        // Lists of records inside a record would give each row columns of its own.
        let is_whole =
            parts.is_empty() || is_list && parts.iter().any(|part| part.role == Role::Group);
        let is_titled =
            field.value != Value::None && parts.iter().all(|part| part.value != field.value);
        if is_whole || is_titled {
            let (value, meaning) = self.shown(field, count);
            self.put(name, Cell { value, meaning, span: field.own_span() });
        }
        // What a wide record is known by would otherwise be out of sight.
        let title = parts.iter().skip(IN_SIGHT).find(|part| part.value == field.value);
        if let Some(title) = title.filter(|_| depth == 0 && field.value != Value::None) {
            self.columns.place(&title.label());
        }
        for part in parts.iter().filter(|_| !is_whole) {
            let name = match part.index {
                _ if depth == 0 => part.label(),
                Some(index) if is_list => format!("{name}[{index}]"),
                _ => format!("{name}.{}", part.label()),
            };
            self.add(part, &name, depth + 1);
        }
    }

    fn shown(&self, field: &Field, count: u64) -> (Value, Option<String>) {
        let (span, meaning) = (field.span, field.meaning.clone());
        let hex = || {
            let bytes = self.bytes.read(span).ok()?;
            Some(bytes.iter().fold("0x".to_owned(), |hex, byte| format!("{hex}{byte:02x}")))
        };
        let text = match field.role {
            _ if field.value != Value::None => return (field.value.clone(), meaning),
            Role::Group => meaning.unwrap_or_else(|| format!("{count} fields")),
            _ => {
                let bytes = || (span.len <= LONGEST_HEX).then(hex).flatten();
                meaning.or_else(bytes).unwrap_or_else(|| format!("{} bytes", span.len))
            }
        };
        (Value::Text(text), None)
    }

    /// A name that a record has twice, as `unused` often is, gets a number.
    fn put(&mut self, name: &str, cell: Cell) {
        let (mut place, mut number) = (self.columns.place(name), 1);
        while self.cells.get(place).is_some_and(Option::is_some) {
            number += 1;
            place = self.columns.place(&format!("{name} ({number})"));
        }
        self.cells.resize(self.cells.len().max(place + 1), None);
        self.cells[place] = Some(cell);
    }
}

/// What a row is sorted by. Numbers come before text, and empty cells last either way.
#[derive(Clone)]
pub(crate) enum Key {
    /// The integer settles ties between those too large for a float.
    Number(f64, u64),
    Text(Box<str>),
    Absent,
}

impl Key {
    pub(crate) fn of(cell: Option<Cell>) -> Self {
        match cell.map(|cell| cell.value) {
            Some(Value::Unsigned(number)) => Self::Number(number as f64, number),
            Some(Value::Signed(number)) => Self::Number(number as f64, number as u64),
            Some(Value::Float(number)) => Self::Number(number, 0),
            // A text file's numbers are text.
            Some(Value::Text(text)) => match as_number(&text) {
                Some(number) => Self::Number(number, 0),
                None => Self::Text(text.to_ascii_lowercase().into()),
            },
            _ => Self::Absent,
        }
    }

    pub(crate) fn compare(&self, other: &Self, is_descending: bool) -> Ordering {
        let order = match (self, other) {
            (Self::Absent, Self::Absent) => Ordering::Equal,
            (Self::Absent, _) => return Ordering::Greater,
            (_, Self::Absent) => return Ordering::Less,
            (Self::Number(a, exact_a), Self::Number(b, exact_b)) => {
                a.total_cmp(b).then(exact_a.cmp(exact_b))
            }
            (Self::Number(..), _) => Ordering::Less,
            (_, Self::Number(..)) => Ordering::Greater,
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
        };
        if is_descending { order.reverse() } else { order }
    }
}

pub(crate) fn as_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
