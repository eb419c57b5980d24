//! Finds a field by its path in a dissection, such as `piece[0]/header/origin/x`.

use hexcavate_core::{Dissection, Field, Value};

/// A step of the path is looked for among this many fields.
const MOST_SEARCHED: u64 = 1 << 20;
const MOST_LISTED: usize = 20;

/// Where a path goes wrong.
pub struct Miss {
    pub parent: Option<Box<Field>>,
}

/// `None` is the top. A step is a field's label, or the name of what a group describes.
pub fn find(
    dissection: &Dissection,
    path: &str,
    fits: fn(&Dissection, &Field) -> bool,
) -> Result<Option<Field>, Miss> {
    let mut parent = None;
    for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
        let dotted = |parent: Option<Field>| {
            step.split('.').try_fold(parent, |parent, step| {
                child(dissection, parent.as_ref(), step, fits).map(Some)
            })
        };
        let found = child(dissection, parent.as_ref(), step, fits)
            .or_else(|| dotted(parent.clone()).flatten());
        parent = Some(found.ok_or_else(|| Miss { parent: parent.map(Box::new) })?);
    }
    Ok(parent)
}

fn child(
    dissection: &Dissection,
    parent: Option<&Field>,
    step: &str,
    fits: fn(&Dissection, &Field) -> bool,
) -> Option<Field> {
    let mut fields = dissection.fields_in(parent, 0..MOST_SEARCHED);
    fields.retain(|field| fits(dissection, field));
    let title = |field: &Field| match &field.value {
        Value::Text(title) if dissection.child_count(field) > 0 => title.clone(),
        _ => String::new(),
    };
    // A title comes first: `UNITINFO/name` is the unit's name, and not the section's.
    let found = [&title as &dyn Fn(&Field) -> String, &Field::label].into_iter().find_map(|name| {
        let exact = fields.iter().find(|it| name(it) == step);
        exact.or_else(|| fields.iter().find(|it| name(it).eq_ignore_ascii_case(step)))
    });
    // An item of a list may be named without the list.
    let item = || {
        let (name, index) = step.strip_suffix(']')?.split_once('[')?;
        let (list, index) =
            (fields.iter().find(|it| it.label() == name)?, index.parse::<u64>().ok()?);
        dissection.children(list, index..index.checked_add(1)?).pop()
    };
    found.cloned().or_else(item)
}

impl Miss {
    /// The place, and what could have been named there.
    pub fn choices(
        &self,
        dissection: &Dissection,
        fits: fn(&Dissection, &Field) -> bool,
    ) -> String {
        let fields = dissection.fields_in(self.parent.as_deref(), 0..MOST_SEARCHED);
        let fitting = fields.iter().filter(|field| fits(dissection, field));
        let labels: Vec<_> = fitting.take(MOST_LISTED).map(Field::label).collect();
        let place = self.parent.as_deref().map_or("the top".into(), Field::label);
        format!("in {place}: {}", if labels.is_empty() { "none".into() } else { labels.join(", ") })
    }
}
