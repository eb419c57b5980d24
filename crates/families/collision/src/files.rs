//! Each file, opened by itself.

use hexcavate_core::Result;
use hexcavate_core::collision::{Dzb, Kcl, Layout, Plc};
use hexcavate_core::{galaxy::Bcsv, mkdd::Bco, sms::Col};
use hexcavate_document::outline::{counted, node_items, node_names, swatch};
use hexcavate_document::{Context, Document, FileSpan, Item, Notice, Purpose, Section, View};
use hexcavate_scene::keys::{GRID, HIDE, HIDE_MATERIALS, SHADE};
use hexcavate_scene::{Model, Scene, Shading, limits};
use hexcavate_vfs::{File, file_name, has_suffix, stem};

use crate::Collision;

const METRES_PER_UNIT: f32 = 0.01;

pub(crate) async fn kcl(file: &File, cx: &Context) -> Result<Document> {
    let kcl = file.parse(Kcl::parse)?;
    let (mut document, mut warnings) = (Document::warning_of(&kcl.warnings), Vec::new());
    let mut table = None;
    let [plc, pa] = ["plc", "pa"].map(|suffix| format!("{}.{suffix}", stem(file.name())));
    for place in [format!("plc/{plc}"), plc, pa] {
        table = cx.find_near(&cx.path, &place).await.ok();
        if table.is_some() {
            break;
        }
    }
    let described = table.as_ref().and_then(|(path, found)| {
        let collision = match has_suffix(path, &["pa"]) {
            true => found
                .parse(Bcsv::parse)
                .map(|pa| Collision::of_kcl_and_pa(&cx.path, &kcl, (path, &pa), &mut warnings)),
            false => found
                .parse(Plc::parse)
                .map(|plc| Collision::of_kcl(&cx.path, &kcl, Some((path, &plc)), &mut warnings)),
        };
        Some((path, collision.map_err(|error| warnings.push(error.to_string())).ok()?))
    });
    match &described {
        Some((path, _)) if cx.purpose == Purpose::Share => {
            document.shared.0 = cx.read_whole(vec![path.to_string()]).await?
        }
        Some((path, _)) => document.link_fact("Attributes in", file_name(path), path),
        None => {
            document.fact("Attributes in", "no PLC or PA beside it, so only slopes are told apart")
        }
    }
    let plain = || Collision::of_kcl(&cx.path, &kcl, None, &mut warnings);
    let collision = described.map_or_else(plain, |it| it.1);
    show(document, &collision, [3 * collision.triangles.len(), kcl.prisms.len()], &warnings, cx)
}

pub(crate) async fn dzb(file: &File, cx: &Context) -> Result<Document> {
    let (dzb, mut warnings) = (file.parse(Dzb::parse)?, Vec::new());
    let collision =
        Collision::of_dzb(&cx.path, &dzb, Layout::of_game(file.entry.game()), &mut warnings);
    let counts = [dzb.vertices.len(), dzb.triangles.len()];
    show(Document::warning_of(&dzb.warnings), &collision, counts, &warnings, cx)
}

pub(crate) async fn bco(file: &File, cx: &Context) -> Result<Document> {
    let (bco, mut warnings) = (file.parse(Bco::parse)?, Vec::new());
    let collision = Collision::of_bco(&cx.path, &bco, &mut warnings);
    show(Document::default(), &collision, [bco.vertices.len(), bco.triangles.len()], &warnings, cx)
}

pub(crate) async fn col(file: &File, cx: &Context) -> Result<Document> {
    let (col, mut warnings) = (file.parse(Col::parse)?, Vec::new());
    let collision = Collision::of_col(&cx.path, &col, &mut warnings);
    let counts = [col.vertices.len(), col.groups.iter().map(|it| it.triangles.len()).sum()];
    show(Document::default(), &collision, counts, &warnings, cx)
}

pub(crate) async fn plc(file: &File, _: &Context) -> Result<Document> {
    let plc = file.parse(Plc::parse)?;
    let mut items = Vec::new();
    for (number, record) in plc.records.iter().enumerate() {
        let (layout, parent) = (Layout::TwilightPrincess, Some(items.len() as u32));
        let (kind, span) =
            (record.surface(layout, 0).map_or("", |it| it.name()), Some(record.span.into()));
        items.push(Item { span, ..Item::new(format!("Attributes {number}"), kind) });
        let rows = record.describe(layout).into_iter();
        items.extend(rows.map(|(label, value)| Item { parent, span, ..Item::new(label, value) }));
    }
    let mut document = Document { view: View::Tree(items), ..Document::warning_of(&plc.warnings) };
    document.count("records", "Records", plc.records.len());
    Ok(document)
}

fn show(
    mut document: Document,
    collision: &Collision,
    [vertices, faces]: [usize; 2],
    warnings: &[String],
    cx: &Context,
) -> Result<Document> {
    document.notices.extend(warnings.iter().map(Notice::warning));
    if !cx.wants_view() {
        return Ok(document);
    }
    let triangles = collision.triangles.len();
    limits::check_model(3 * triangles as u64)?;
    let model = collision.model(String::new(), false);
    document.count_model([vertices, faces, triangles].map(|count| count as u64), model.nodes.len());
    document.name_parts(model.materials.len(), node_names(&model), Vec::new());
    document.offers(&[SHADE, GRID]);
    document.sections = sections(&model);
    let scene = Scene { metres_per_unit: METRES_PER_UNIT, ..Scene::of(model) };
    document.bound(scene.bounds());
    Ok(Document { view: View::Scene(scene.into()), ..document })
}

fn sections(model: &Model) -> Vec<Section> {
    let surfaces = model.materials.iter().zip(&model.meshes).map(|(material, mesh)| Item {
        thumbnail: if let Shading::Outlined(colour) = material.shading {
            Some(swatch(colour))
        } else {
            None
        },
        ..Item::new(&material.name, counted(mesh.faces.len(), "face"))
    });
    let attributes = node_items(model).into_iter().zip(&model.attributes).map(|(item, origin)| {
        let record = FileSpan { path: origin.path.clone(), span: origin.span.into() };
        Item { record: (!record.path.is_empty()).then_some(record), ..item }
    });
    vec![
        Section::hiding("Surfaces", HIDE_MATERIALS, surfaces.collect()),
        Section::hiding("Attributes", HIDE, attributes.collect()),
    ]
}
