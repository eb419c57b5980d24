//! `event_list.dat`: four tables that are linked by index, and three pools of values.

use crate::error::warn;
use crate::limits::Budget;
use crate::read::{Reader, Table, name_of};
use crate::{Result, Span, Value, Warning};

const NAME_SIZE: usize = 32;
const MOST_PERFORMERS: usize = 20;
const PERFORMER_KINDS: &[&str] = &[
    "actor",
    "all",
    "camera",
    "effect",
    "timekeeper",
    "",
    "director",
    "message",
    "sound",
    "light",
    "stand-in",
    "package",
    "create",
];

/// The events of a stage, a room or an actor.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EventList {
    /// In the file's order.
    pub events: Vec<Event>,
    /// What is odd about the file. A link that leads nowhere or in a loop is cut, with one of these.
    pub warnings: Vec<Warning>,
}

/// Something that happens while the player waits, such as the opening of a door.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What the game asks for it by.
    pub name: String,
    /// They act at the same time.
    pub performers: Vec<Performer>,
    /// Its record.
    pub span: Span,
}

/// An actor, the camera or another part of the game, in one event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Performer {
    /// Such as `Link` or `CAMERA`.
    pub name: String,
    /// In the order in which they are done.
    pub actions: Vec<Action>,
    /// Its record.
    pub span: Span,
}

/// One thing that a performer does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// Such as `WAIT`.
    pub name: String,
    /// Their meaning depends on the name.
    pub arguments: Vec<Argument>,
    /// Its record.
    pub span: Span,
}

/// A named value of an action.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Argument {
    /// Such as `Timer`.
    pub name: String,
    /// Numbers, three to a point, or one text. Empty if they are not in the file.
    pub values: Vec<Value>,
    /// Its record.
    pub span: Span,
}

impl EventList {
    /// Reads a whole file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

/// There is no magic, but the first table follows the header.
pub(crate) fn sniff(name: &str, head: &[u8]) -> bool {
    name.eq_ignore_ascii_case("event_list.dat") && head.starts_with(&[0, 0, 0, 0x40])
}

/// An index into a table, and where it is stored. A negative one is none.
#[derive(Clone, Copy)]
struct Link {
    index: i32,
    at: u64,
}

impl Link {
    const NONE: Self = Self { index: -1, at: 0 };

    fn read(r: &mut Reader<'_>, name: &'static str, table: Table) -> Result<Self> {
        let (at, index) = (r.offset(), r.i32(name)?);
        r.leads_to(u64::try_from(index).ok().and_then(|index| table.place_of(index)));
        Ok(Self { index, at })
    }
}

/// A record of any of the four tables.
struct Record {
    name: String,
    /// What it holds: an event's performers, or the first of a chain.
    inner: Vec<Link>,
    next: Link,
    /// For an argument: its type, and the place and number of its values.
    values: [u32; 3],
    span: Span,
}

type ReadRest = fn(&mut Reader<'_>, &[Table; 7], &mut Record) -> Result<()>;

fn records(
    r: &Reader<'_>,
    tables: [Table; 7],
    place: usize,
    rest: ReadRest,
) -> Result<Vec<Record>> {
    let table = tables[place];
    table.records(r, move |r| {
        let span = Span::new(r.offset(), table.stride as u64);
        let record = r.record(table.start.name, |r| {
            let name = r.padded_str("name", NAME_SIZE)?;
            let mut record =
                Record { name, inner: Vec::new(), next: Link::NONE, values: [0; 3], span };
            rest(r, &tables, &mut record)?;
            // The game keeps its state there as it plays.
            r.bytes("work_space", (span.end() - r.offset()) as usize)?;
            Ok(record)
        })?;
        r.trace.title(None, &record.name);
        Ok(record)
    })
}

fn flags(r: &mut Reader<'_>, name: &'static str, count: u64) -> Result<()> {
    r.list(name, count, 4, |r| r.i32("flag").map(drop))
}

fn read_event(r: &mut Reader<'_>, tables: &[Table; 7], event: &mut Record) -> Result<()> {
    r.u32("index")?;
    r.u32("unknown_0x24")?;
    r.i32("priority")?;
    let performers = tables[1];
    event.inner = r.array("performers", MOST_PERFORMERS as u64, 4, move |r| {
        Link::read(r, "performer", performers)
    })?;
    event.inner.truncate(r.u32("performer_count")? as usize);
    flags(r, "start_flags", 2)?;
    flags(r, "ends_on_flags", 3)?;
    r.u8("plays_jingle").map(drop)
}

fn read_performer(r: &mut Reader<'_>, tables: &[Table; 7], performer: &mut Record) -> Result<()> {
    r.i32("tag")?;
    r.u32("index")?;
    r.u32("flag")?;
    let kind = r.u32("kind")?;
    r.means(|| name_of(PERFORMER_KINDS, kind as usize));
    performer.inner.push(Link::read(r, "first_action", tables[2])?);
    Ok(())
}

fn read_action(r: &mut Reader<'_>, tables: &[Table; 7], action: &mut Record) -> Result<()> {
    r.u32("tag")?;
    r.u32("index")?;
    flags(r, "waits_for_flags", 3)?;
    r.u32("flag_when_done")?;
    action.inner.push(Link::read(r, "first_argument", tables[3])?);
    action.next = Link::read(r, "next_action", tables[2])?;
    Ok(())
}

fn read_argument(r: &mut Reader<'_>, tables: &[Table; 7], argument: &mut Record) -> Result<()> {
    r.u32("index")?;
    let kind = r.u32("type")?;
    r.means(|| name_of(&["numbers", "points", "", "integers", "text"], kind as usize));
    let first = r.u32("first_value")?;
    let pool = tables[match kind {
        3 => 5,
        4 => 6,
        _ => 4,
    }];
    r.leads_to(pool.place_of(first.into()));
    argument.values = [kind, first, r.u32("value_count")?];
    argument.next = Link::read(r, "next_argument", tables[3])?;
    Ok(())
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<EventList> {
    let r = &mut r.big_endian_shift_jis();
    let tables = r.record("header", |r| {
        let mut table = |names, stride| Table::offset_then_count(r, names, stride);
        let tables = [
            table(["events", "event_count"], 0xb0)?,
            table(["performers", "performer_count"], 0x50)?,
            table(["actions", "action_count"], 0x50)?,
            table(["arguments", "argument_count"], 0x40)?,
            table(["numbers", "number_count"], 4)?,
            table(["integers", "integer_count"], 4)?,
            table(["texts", "text_bytes"], 1)?,
        ];
        r.unused(8)?;
        Ok(tables)
    })?;
    let events = records(r, tables, 0, read_event)?;
    let performers = records(r, tables, 1, read_performer)?;
    let actions = records(r, tables, 2, read_action)?;
    let arguments = records(r, tables, 3, read_argument)?;
    let numbers = tables[4].records(r, |r| r.f32("number").map(|it| Value::Float(it.into())))?;
    let integers = tables[5].records(r, |r| r.i32("integer").map(|it| Value::Signed(it.into())))?;
    let texts = r.within(Span::new(tables[6].start.target, tables[6].count.value));
    tables[6].step_over(&r.quiet(), |_| Ok(()))?;
    { texts }.run("texts", read_text, drop)?;
    r.claim_padding(r.extent());

    let longest = performers.len().max(actions.len()).max(arguments.len());
    let budget = Budget::for_input(r.extent().len);
    let mut walk = Walk { budget, warnings: Vec::new(), last_chain: vec![0; longest], chains: 0 };
    let mut list = EventList::default();
    for Record { name, inner, span, .. } in events {
        let mut event = Event { name, performers: Vec::new(), span };
        for Record { name, inner, span, .. } in walk.chains(&inner, &performers, "performer")? {
            let mut performer = Performer { name: name.clone(), actions: Vec::new(), span: *span };
            for Record { name, inner, span, .. } in walk.chains(inner, &actions, "action")? {
                let mut action = Action { name: name.clone(), arguments: Vec::new(), span: *span };
                for record in walk.chains(inner, &arguments, "argument")? {
                    let values = walk.values(record, [&numbers, &integers], texts.quiet())?;
                    let (name, span) = (record.name.clone(), record.span);
                    action.arguments.push(Argument { name, values, span });
                }
                performer.actions.push(action);
            }
            event.performers.push(performer);
        }
        list.events.push(event);
    }
    Ok(EventList { warnings: walk.warnings, ..list })
}

/// A text and the NULs after it.
fn read_text(r: &mut Reader<'_>) -> Result<()> {
    let text = r.rest().iter().take_while(|&&byte| byte != 0).count();
    let nuls = r.rest()[text..].iter().take_while(|&&byte| byte == 0).count();
    r.padded_str("texts", text + nuls).map(drop)
}

/// Follows links, which may lead anywhere.
struct Walk {
    budget: Budget,
    warnings: Vec<Warning>,
    /// By index, in whichever table: the last chain that the record was on.
    last_chain: Vec<u64>,
    chains: u64,
}

impl Walk {
    /// The records that `firsts` lead to, each with those that follow it.
    fn chains<'a>(
        &mut self,
        firsts: &[Link],
        table: &'a [Record],
        what: &str,
    ) -> Result<Vec<&'a Record>> {
        let mut found = Vec::new();
        for mut link in firsts.iter().copied() {
            self.chains += 1;
            while let Ok(index) = usize::try_from(link.index) {
                let record = table.get(index);
                let Some(record) = record.filter(|_| self.last_chain[index] != self.chains) else {
                    warn(&mut self.warnings, link.at, || match record {
                        Some(_) => format!("a link leads back to {what} {index}, and is cut"),
                        None => format!("{what} {index} is left out: there are {}", table.len()),
                    });
                    break;
                };
                self.budget.spend(record.span.len, link.at)?;
                (self.last_chain[index], link) = (self.chains, record.next);
                found.push(record);
            }
        }
        Ok(found)
    }

    fn values(
        &mut self,
        argument: &Record,
        [numbers, integers]: [&[Value]; 2],
        texts: Reader<'_>,
    ) -> Result<Vec<Value>> {
        let [kind, first, count] = argument.values.map(u64::from);
        let part = |pool: &[Value], count: u64| {
            let end = usize::try_from(first + count).ok()?;
            pool.get(first as usize..end).map(<[_]>::to_vec)
        };
        let values = match kind {
            0 => part(numbers, count),
            1 => part(numbers, 3 * count),
            3 => part(integers, count),
            4 if first + count <= texts.extent().len => {
                let mut text = texts.within(Span::new(texts.offset() + first, count));
                Some(vec![Value::Text(text.padded_str("text", count as usize)?)])
            }
            _ => None,
        };
        match values {
            Some(_) => self.budget.spend(4 * count, argument.span.start)?,
            None => warn(&mut self.warnings, argument.span.start + 0x24, || {
                format!(
                    "an argument is left empty: there are no {count} values of type {kind} at {first}"
                )
            }),
        }
        Ok(values.unwrap_or_default())
    }
}
