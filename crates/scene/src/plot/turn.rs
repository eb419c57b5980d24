//! A rotation in any number of dimensions, and its form in links.

use std::fmt;

use super::{MAX_DIMENSION, Point};

/// Turns in coordinate planes, made one after another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Turn(Vec<Step>);

/// Takes the first axis towards the second.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Step {
    plane: [usize; 2],
    degrees: f32,
}

/// Its rows.
pub(super) type Matrix = [Point; MAX_DIMENSION];

impl Turn {
    /// Reads `axis,axis,degrees,…`, where axes count from 1. It skips what it cannot use.
    pub fn parse<'a>(items: impl Iterator<Item = &'a str>, dimension: usize) -> Self {
        let items: Vec<_> = items.map(str::trim).collect();
        let axis = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
        let steps = items.as_chunks().0.iter().filter_map(|[a, b, degrees]| {
            let degrees = degrees.parse().ok().filter(|it: &f32| it.is_finite())?;
            Some(Step { plane: [axis(a)?, axis(b)?], degrees })
        });
        Self(steps.filter(|step| is_plane(step.plane, dimension)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Turns further, unless there is no such plane.
    pub fn add(&mut self, plane: [usize; 2], degrees: f32, dimension: usize) -> bool {
        let is_possible = is_plane(plane, dimension) && degrees.is_finite();
        match self.0.last_mut() {
            _ if !is_possible => {}
            Some(last) if last.plane == plane => last.degrees = (last.degrees + degrees) % 360.0,
            _ => self.0.push(Step { plane, degrees }),
        }
        is_possible
    }

    /// The turn that a link to this one gives. It has no more steps than there are planes.
    pub fn rounded(&self, dimension: usize) -> Self {
        let is_long = self.0.len() > dimension * (dimension - 1) / 2;
        let mut steps = if is_long { self.factored(dimension) } else { self.0.clone() };
        for step in &mut steps {
            // Adding zero turns -0 into 0.
            step.degrees = ((f64::from(step.degrees) * 100.0).round() / 100.0) as f32 + 0.0;
        }
        Self(steps)
    }

    /// Undoes the rotation an entry at a time, and gives those steps in reverse.
    fn factored(&self, dimension: usize) -> Vec<Step> {
        let (mut rest, mut steps) = (self.matrix(), Vec::new());
        for a in 0..dimension {
            for b in a + 1..dimension {
                let degrees = rest[b][a].atan2(rest[a][a]).to_degrees();
                Step { plane: [a, b], degrees: -degrees }.follow(&mut rest);
                steps.push(Step { plane: [a, b], degrees });
            }
        }
        steps.reverse();
        steps
    }

    pub(super) fn matrix(&self) -> Matrix {
        let mut matrix: Matrix =
            std::array::from_fn(|row| std::array::from_fn(|column| f32::from(row == column)));
        self.0.iter().for_each(|step| step.follow(&mut matrix));
        matrix
    }
}

impl Step {
    fn follow(self, matrix: &mut Matrix) {
        let (sin, cos) = f64::from(self.degrees).to_radians().sin_cos();
        let (sin, cos) = (sin as f32, cos as f32);
        let [a, b] = self.plane.map(|axis| matrix[axis]);
        matrix[self.plane[0]] = std::array::from_fn(|n| cos * a[n] - sin * b[n]);
        matrix[self.plane[1]] = std::array::from_fn(|n| sin * a[n] + cos * b[n]);
    }
}

fn is_plane([a, b]: [usize; 2], dimension: usize) -> bool {
    a != b && a.max(b) < dimension
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Step { plane: [a, b], degrees }) in self.0.iter().enumerate() {
            write!(f, "{}{},{},{degrees}", if index == 0 { "" } else { "," }, a + 1, b + 1)?;
        }
        Ok(())
    }
}
