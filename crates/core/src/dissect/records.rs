//! Which fields hold a list of records.

use super::{Dissection, Field, Role};

impl Dissection {
    /// The name of a record that repeats directly inside `parent`, or at the top. It is `None` for
    /// an array, whose items are all its records: see [`has_records`](Self::has_records).
    pub fn repeated_name<'a>(&'a self, parent: Option<&'a Field>) -> Option<&'a str> {
        if parent.is_some_and(|it| it.type_name == "array") {
            return None;
        }
        let fields = parent.map_or(&self.fields[..], |parent| self.recorded_children(parent));
        let first = &fields[..fields.len().min(64)];
        let mut best = (None, 1);
        for field in first {
            let is_alike =
                |other: &&Field| other.name() == field.name() && other.role == field.role;
            let count = first.iter().filter(is_alike).count();
            // A header's few unused stretches are no list.
            if count > best.1 && (field.role == Role::Group || 2 * count > first.len()) {
                best = (Some(field.name()), count);
            }
        }
        best.0
    }

    /// Whether `parent`, or the top, is an array with items or holds a record that repeats.
    pub fn has_records(&self, parent: Option<&Field>) -> bool {
        match parent.filter(|it| it.type_name == "array") {
            Some(array) => self.child_count(array) > 0,
            None => self.repeated_name(parent).is_some(),
        }
    }
}
