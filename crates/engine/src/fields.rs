//! What the verbs that go through a whole dissection share.

use hexcavate_core::{Dissection, Error, ErrorKind, Field, Result, Value};

const BATCH: u64 = 4096;

/// Parts of a file may lead to the same bytes again and again, so a walk through them all has a limit.
pub struct Allowance(u64);

impl Allowance {
    const EACH_BYTE: u64 = 16;

    pub fn of(dissection: &Dissection) -> Self {
        Self(dissection.size().saturating_mul(Self::EACH_BYTE).saturating_add(1 << 20))
    }

    pub fn spend(&mut self, field: &Field) -> Result<()> {
        let cause = || {
            format!(
                "there are over a million fields and {} for each byte, the limit",
                Self::EACH_BYTE
            )
        };
        let left = self.0.checked_sub(1);
        self.0 = left.ok_or_else(|| Error::new(ErrorKind::Limit, cause()).at(field.span.start))?;
        Ok(())
    }
}

/// All that are directly inside `parent`, or at the top, read a few thousand at a time.
pub fn inside<'a>(
    dissection: &'a Dissection,
    parent: Option<&'a Field>,
) -> impl Iterator<Item = Field> + 'a {
    let count = parent.map_or(dissection.fields().len() as u64, |it| dissection.child_count(it));
    (0..count)
        .step_by(BATCH as usize)
        .flat_map(move |start| dissection.fields_in(parent, start..start + BATCH))
}

pub fn is_array(field: &Field) -> bool {
    field.type_name == "array"
}

pub(crate) fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Unsigned(number) => (*number).into(),
        Value::Signed(number) => (*number).into(),
        Value::Float(number) => real(*number),
        Value::Text(text) => text.as_str().into(),
        _ => serde_json::Value::Null,
    }
}

/// One that has single precision gets no more digits than that needs.
pub(crate) fn real(number: f64) -> serde_json::Value {
    let short =
        (f64::from(number as f32) == number).then(|| (number as f32).to_string().parse().ok());
    // JSON has no number for these, and null would make them all alike.
    if number.is_finite() {
        (short.flatten().unwrap_or(number) + 0.0).into()
    } else {
        number.to_string().into()
    }
}
