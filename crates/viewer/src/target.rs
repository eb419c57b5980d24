//! What is lit up. In a level, bytes need a path, and one model can stand in many places.

use super::{Element, Overlay, Viewer, highlight, markers, overlay::Pen, plot};
use hexcavate_scene::{ByteRange, Layer, Origin};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    /// Whatever owns these bytes of the opened file.
    Span(ByteRange),
    /// Whatever in a level owns these bytes of this file.
    Bytes { path: String, span: ByteRange },
    /// One face of one instance, and the whole actor if it is one.
    Face { instance: usize, face: usize },
}

impl Target {
    pub fn record(origin: &Origin) -> Self {
        Self::Bytes { path: origin.path.clone(), span: origin.span }
    }
}

impl Viewer {
    /// Lights up whatever owns bytes in `span`, and gives the node that they belong to.
    pub fn select(&mut self, span: Option<ByteRange>) -> Option<u32> {
        let span = span.filter(|_| self.scene.level().is_none());
        self.set_selection(span.map(Target::Span));
        match self.scene.plotted() {
            Some(model) => plot::owner(model, span?),
            None => highlight::owner(self.scene.models.first()?, span?),
        }
    }

    pub(super) fn set_selection(&mut self, target: Option<Target>) {
        if self.selection.target != target {
            self.selection.target = target;
            self.build_selection();
            self.build_hover();
        }
    }

    pub(super) fn set_hover(&mut self, target: Option<Target>) {
        if self.hover.target != target {
            self.hover.target = target;
            self.build_hover();
        }
    }

    pub(super) fn build_selection(&mut self) {
        let mut overlay = std::mem::take(&mut self.selection.overlay);
        overlay.restart();
        if let Some(target) = self.selection.target.as_ref().filter(|_| !self.is_bare) {
            self.mark(target, self.theme().pens().selection, &mut overlay);
        }
        self.selection.overlay = overlay;
        self.revision += 1;
    }

    pub(super) fn build_hover(&mut self) {
        let mut overlay = std::mem::take(&mut self.hover.overlay);
        overlay.restart();
        // After a click the pointer is still on the face, which must look selected.
        let is_new =
            |it: &&Target| self.selection.target.as_ref() != Some(it) && !self.is_picked(it);
        if let Some(target) = self.hover.target.as_ref().filter(|it| !self.is_bare && is_new(it)) {
            self.mark(target, self.theme().pens().hover, &mut overlay);
        }
        self.hover.overlay = overlay;
        self.revision += 1;
    }

    /// Whether `bytes` are just those of the picked face, or of its actor's record.
    pub(super) fn is_picked(&self, bytes: &Target) -> bool {
        let Some(Target::Face { instance, face }) = self.selection.target else { return false };
        let instance = &self.scene.instances[instance];
        let model = &self.scene.models[instance.model as usize];
        let own = Origin { span: model.faces[face].record, ..model.origin.clone() };
        instance.origin.iter().chain([&own]).any(|origin| Target::record(origin) == *bytes)
    }

    fn mark(&self, target: &Target, pen: Pen, overlay: &mut Overlay) {
        match (target, self.scene.plotted()) {
            (Target::Span(_), _) if self.scene.level().is_some() => {}
            (&Target::Span(span), Some(model)) => self.plot.mark(model, span, pen, overlay),
            (&Target::Span(span), None) => highlight::mark(&self.scene, 0, span, pen, overlay),
            (Target::Bytes { path, span }, _) => {
                let models = self.scene.models.iter().enumerate();
                for (index, _) in models.filter(|it| it.1.origin.path == *path) {
                    highlight::mark(&self.scene, index, *span, pen, overlay);
                }
                self.mark_records(path, *span, pen, overlay);
            }
            (&Target::Face { instance, face }, _) => {
                if let Some(origin) = &self.scene.instances[instance].origin {
                    self.mark_records(&origin.path, origin.span, pen, overlay);
                }
                Element::of_instances(&self.scene, |it| it == instance, |_, _| true)
                    .filter(|element| element.face_index == face)
                    .for_each(|element| overlay.mark(&element, pen));
            }
        }
    }

    fn mark_records(&self, path: &str, span: ByteRange, pen: Pen, overlay: &mut Overlay) {
        let is_named = |it: &Origin| span.first_shared(it.span).is_some() && it.path == path;
        let actors = Element::of_instances(
            &self.scene,
            |it| self.scene.instances[it].origin.as_ref().is_some_and(is_named),
            |_, mesh| mesh.layer == Layer::Surface,
        );
        actors.for_each(|element| overlay.mark(&element, pen.wash()));
        let is_placed = |it: &Element<'_>| {
            it.model.placed_by.get(&(it.face_index as u32)).is_some_and(is_named)
        };
        let placed =
            Element::all(&self.scene, |model, _| !self.scene.models[model].placed_by.is_empty());
        placed.filter(is_placed).for_each(|element| overlay.mark(&element, pen));
        let governed = Element::all(&self.scene, |model, _| {
            self.scene.models[model].attributes.iter().any(is_named)
        });
        let governed =
            governed.filter(|it| is_named(&it.model.attributes[it.face().node as usize]));
        governed.for_each(|element| overlay.mark(&element, pen.wash()));
        let markers = self.scene.level().into_iter().flat_map(|level| &level.markers);
        markers
            .filter(|it| is_named(&it.origin))
            .for_each(|it| markers::highlight(it, pen, overlay));
    }
}
