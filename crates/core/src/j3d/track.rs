//! One value over time.

/// One number's course through an [`Animation`](super::Animation).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Track(Course);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Course {
    Constant(f32),
    /// At least one. Each is a time, a value, and the tangents into and out of it.
    Keys(Vec<[f32; 4]>),
    /// At least one.
    Frames(Vec<f32>),
}

impl Track {
    /// `values` holds one bare value, or `per_key` numbers for each key.
    pub(super) fn keyed(values: &[f32], per_key: usize, default: f32) -> Self {
        if values.len() < per_key {
            return Self(Course::Constant(values.first().copied().unwrap_or(default)));
        }
        let keys = values.chunks_exact(per_key);
        Self(Course::Keys(keys.map(|key| [key[0], key[1], key[2], key[per_key - 1]]).collect()))
    }

    pub(super) fn sampled(values: &[f32], default: f32) -> Self {
        Self(match *values {
            [] => Course::Constant(default),
            [value] => Course::Constant(value),
            _ => Course::Frames(values.to_vec()),
        })
    }

    /// How many keys or frames it holds. A constant has one.
    pub fn key_count(&self) -> usize {
        match &self.0 {
            Course::Constant(_) => 1,
            Course::Keys(keys) => keys.len(),
            Course::Frames(frames) => frames.len(),
        }
    }

    /// The value at `frame`. Before the first key and after the last, theirs hold.
    pub fn sample(&self, frame: f32) -> f32 {
        match &self.0 {
            Course::Constant(value) => *value,
            Course::Frames(frames) => frames[(frame as usize).min(frames.len() - 1)],
            Course::Keys(keys) => {
                let next = keys.partition_point(|key| key[0] <= frame);
                let [time, from, _, out] = keys[next.saturating_sub(1)];
                let Some(&[end, to, into, _]) =
                    keys.get(next).filter(|key| next > 0 && key[0] > time)
                else {
                    return from;
                };
                let (span, u) = (end - time, (frame - time) / (end - time));
                let (u2, u3) = (u * u, u * u * u);
                // Written as a change from `from`, so that a flat stretch is exactly flat.
                from + (3.0 * u2 - 2.0 * u3) * (to - from)
                    + span * ((u3 - 2.0 * u2 + u) * out + (u3 - u2) * into)
            }
        }
    }
}
