//! The routes, and what a request must pass to reach them.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::ops::Range;

use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use percent_encoding::percent_decode_str;

use super::body::Body;
use super::root::Root;
use super::site::{Site, media_type};
use crate::failure::{Failure, Result};

const INDEX: &str = "index.html";

pub struct Served {
    site: Site,
    source: Option<Root>,
}

type Answer = Response<Body>;

impl Served {
    pub fn new(site: Site, source: Option<Root>) -> Result<Self> {
        let served = Self { site, source };
        served.page().ok_or_else(|| Failure::File(format!("the site has no usable {INDEX}")))?;
        Ok(served)
    }

    pub fn answer<B>(&self, request: &Request<B>) -> Answer {
        let mut answer = if !is_for_this_machine(request) {
            refusal(StatusCode::FORBIDDEN)
        } else if !matches!(*request.method(), Method::GET | Method::HEAD) {
            with(refusal(StatusCode::METHOD_NOT_ALLOWED), header::ALLOW, "GET, HEAD")
        } else {
            self.route(request).unwrap_or_else(|| refusal(StatusCode::NOT_FOUND))
        };
        let length = answer.body().length().to_string();
        for (name, value) in [
            (header::CONTENT_LENGTH, length.as_str()),
            (header::CACHE_CONTROL, "no-store"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::X_FRAME_OPTIONS, "SAMEORIGIN"),
            // Another site must not learn that a file exists by loading it as a picture.
            (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        ] {
            answer = with(answer, name, value);
        }
        answer
    }

    fn route<B>(&self, request: &Request<B>) -> Option<Answer> {
        let names = request.uri().path().split('/').filter(|name| !name.is_empty());
        let names = names.map(|name| Some(percent_decode_str(name).decode_utf8().ok()?.into()));
        let names: Vec<String> = names.collect::<Option<_>>()?;
        match names.as_slice() {
            [top, verb, path @ ..] if top == "source" => {
                let source = self.source.as_ref()?;
                let answer = match verb.as_str() {
                    "list" => typed(
                        Body::of(serde_json::to_vec(&source.list(path)?).ok()?),
                        "application/json",
                    ),
                    "file" => part_of(source.file(path)?, request.headers().get(header::RANGE))?,
                    _ => return None,
                };
                // A user's file must never run as part of the explorer.
                Some(with(answer, header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"))
            }
            [.., name] if names != [INDEX] => {
                Some(typed(Body::of(self.site.read(&names)?), media_type(name)))
            }
            _ => Some(typed(Body::of(self.page()?.into_bytes()), media_type(INDEX))),
        }
    }

    /// The site's page, told what is mounted.
    fn page(&self) -> Option<String> {
        let mut page = String::from_utf8(self.site.read(&[INDEX.into()])?.into_owned()).ok()?;
        let tag = match &self.source {
            Some(Root { name, is_folder, .. }) => {
                let (name, kind) = (escaped(name), if *is_folder { "folder" } else { "file" });
                format!(r#"<meta name="served" content="{name}" data-kind="{kind}">"#)
            }
            None => r#"<meta name="served" content="">"#.to_owned(),
        };
        page.insert_str(page.find("</head>")?, &tag);
        Some(page)
    }
}

fn escaped(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(text.to_owned(), |text, (sign, entity)| text.replace(*sign, entity))
}

/// Another site can point its own name at this machine, but cannot change what its pages send
/// here. Any port passes, since one may be forwarded.
fn is_for_this_machine<B>(request: &Request<B>) -> bool {
    let is_local = |host: &str| {
        let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        let name = with_port.map_or(host, |(name, _)| name);
        ["127.0.0.1", "localhost", "[::1]"].iter().any(|local| name.eq_ignore_ascii_case(local))
    };
    let hosts: Vec<_> = request.headers().get_all(header::HOST).iter().collect();
    matches!(hosts[..], [host] if host.to_str().is_ok_and(is_local))
        && request.uri().authority().is_none_or(|authority| is_local(authority.as_str()))
}

fn part_of(mut file: File, range: Option<&HeaderValue>) -> Option<Answer> {
    let size = file.metadata().ok()?.len();
    let range = range.and_then(|range| read_range(range.to_str().ok()?, size));
    let Range { start, end } = range.clone().unwrap_or(0..size);
    if range.is_some() && start >= end {
        let answer = refusal(StatusCode::RANGE_NOT_SATISFIABLE);
        return Some(with(answer, header::CONTENT_RANGE, &format!("bytes */{size}")));
    }
    file.seek(SeekFrom::Start(start)).ok()?;
    let mut answer = typed(Body::new(file, end - start), "application/octet-stream");
    if range.is_some() {
        *answer.status_mut() = StatusCode::PARTIAL_CONTENT;
        answer = with(answer, header::CONTENT_RANGE, &format!("bytes {start}-{}/{size}", end - 1));
    }
    Some(with(answer, header::ACCEPT_RANGES, "bytes"))
}

/// `None` for anything but one range, which HTTP lets a server answer with the whole file.
fn read_range(text: &str, size: u64) -> Option<Range<u64>> {
    match text.strip_prefix("bytes=")?.split_once('-')? {
        ("", length) => Some(size.saturating_sub(length.parse().ok()?)..size),
        (first, "") => Some(first.parse().ok()?..size),
        (first, last) => {
            Some(first.parse().ok()?..size.min(last.parse::<u64>().ok()?.saturating_add(1)))
        }
    }
}

fn with(mut answer: Answer, name: HeaderName, value: &str) -> Answer {
    answer.headers_mut().extend(HeaderValue::from_str(value).ok().map(|value| (name, value)));
    answer
}

fn typed(body: Body, media_type: &str) -> Answer {
    with(Response::new(body), header::CONTENT_TYPE, media_type)
}

fn refusal(status: StatusCode) -> Answer {
    let mut answer = typed(Body::of(format!("{status}\n").into_bytes()), "text/plain");
    *answer.status_mut() = status;
    answer
}
