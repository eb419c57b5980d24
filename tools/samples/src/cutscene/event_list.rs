//! `event_list.dat`.

use super::floats;
use crate::gc::word;

/// Each of these is a name and what it holds.
pub type Event<'a> = (&'a str, &'a [Performer<'a>]);
pub type Performer<'a> = (&'a str, &'a [Action<'a>]);
pub type Action<'a> = (&'a str, &'a [(&'a str, Argument<'a>)]);

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Numbers(&'a [f32]),
    Point([f32; 3]),
    Integer(i32),
    Text(&'a str),
}

const NONE: i32 = -1;
/// Of events, performers, actions, arguments, numbers, integers and text.
const STRIDES: [usize; 7] = [0xb0, 0x50, 0x50, 0x40, 4, 4, 1];

#[derive(Default)]
struct Tables([Vec<u8>; 7]);

impl Tables {
    fn count(&self, table: usize) -> i32 {
        (self.0[table].len() / STRIDES[table]) as i32
    }

    fn add(&mut self, table: usize, name: &str, words: &[i32]) {
        let mut record = format!("{name:\0<32}").into_bytes();
        record.extend(words.iter().flat_map(|word| word.to_be_bytes()));
        record.resize(STRIDES[table], 0);
        self.0[table].extend(record);
    }

    /// The index that a table's next record will have, if there is to be one.
    fn ahead(&self, table: usize, steps: i32, exists: bool) -> i32 {
        if exists { self.count(table) + steps } else { NONE }
    }

    fn add_argument(&mut self, name: &str, value: Argument<'_>, is_last: bool) {
        let (kind, pool, count, bytes) = match value {
            Argument::Numbers(numbers) => (0, 4, numbers.len(), floats(numbers)),
            Argument::Point(point) => (1, 4, 1, floats(&point)),
            Argument::Integer(number) => (3, 5, 1, number.to_be_bytes().into()),
            Argument::Text(text) => {
                let size = (text.len() + 1).next_multiple_of(8);
                (4, 6, size, format!("{text:\0<size$}").into())
            }
        };
        let next = self.ahead(3, 1, !is_last);
        self.add(3, name, &[self.count(3), kind, self.count(pool), count as i32, next]);
        self.0[pool].extend(bytes);
    }
}

pub fn event_list(events: &[Event<'_>]) -> Vec<u8> {
    let mut out = Tables::default();
    for &(name, performers) in events {
        let mut words = vec![out.count(0), 0, 100];
        words.extend((0..20).map(|n| out.ahead(1, n as i32, n < performers.len())));
        words.extend([performers.len() as i32, NONE, NONE, out.count(2), NONE, NONE]);
        out.add(0, name, &words);
        for &(name, actions) in performers {
            let kind = if name == "CAMERA" { 2 } else { 0 };
            out.add(1, name, &[0, out.count(1), 0, kind, out.ahead(2, 0, !actions.is_empty())]);
            for (place, &(name, arguments)) in actions.iter().enumerate() {
                let (index, first) = (out.count(2), out.ahead(3, 0, !arguments.is_empty()));
                let next = out.ahead(2, 1, place + 1 < actions.len());
                out.add(2, name, &[0, index, NONE, NONE, NONE, index, first, next]);
                for (place, &(name, value)) in arguments.iter().enumerate() {
                    out.add_argument(name, value, place + 1 == arguments.len());
                }
            }
        }
    }
    let (mut header, mut at) = (Vec::new(), 0x40);
    for (table, stride) in out.0.iter().zip(STRIDES) {
        header.extend([word(at), word(table.len() / stride)].concat());
        at += table.len();
    }
    [header, vec![0; 8], out.0.concat()].concat()
}

/// Two events, with every type of argument.
pub fn small_event_list() -> Vec<u8> {
    use Argument::*;
    let view = [("Eye", Point([1., 2.5, -3.])), ("Fovys", Numbers(&[45., 60.]))];
    let camera = [("FIXEDFRM", &view[..]), ("PAUSE", &[])];
    let link = [("WAIT", &[("Timer", Integer(-30)), ("Stick", Text("up"))][..])];
    event_list(&[("OPEN_GATE", &[("CAMERA", &camera), ("Link", &link)]), ("NOTHING", &[])])
}
