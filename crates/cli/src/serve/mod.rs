//! Serves the explorer, and one folder or file, to this machine alone.

mod guards;
mod root;
mod routes;
mod site;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;

use crate::args::ServeArgs;
use crate::failure::{Failure, Result};
use root::Root;
use site::Site;

/// A browser keeps settings and thumbnails by address, so it should stay the same.
const USUAL_PORT: u16 = 8370;

pub fn run(args: &ServeArgs, out: &mut dyn Write) -> Result<()> {
    let source = args.path.as_deref().map(Root::open).transpose()?;
    let router = routes::router(Site::find(args.site.as_deref())?, source)?;
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match args.port {
        Some(port) => bind(port),
        None => bind(USUAL_PORT).or_else(|_| bind(0)),
    };
    let listener = listener.map_err(|error| {
        Failure::File(format!("cannot listen: {error}; choose another port with --port"))
    })?;
    writeln!(out, "http://{}/", listener.local_addr()?)?;
    out.flush()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(serve(listener, router))?)
}

/// As `axum::serve`, which would never close a connection that stays idle.
async fn serve(listener: TcpListener, router: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let mut listener = tokio::net::TcpListener::from_std(listener)?;
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).half_close(true);
    loop {
        let (stream, _) = Listener::accept(&mut listener).await;
        let _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(router.clone());
        // A fault ends only this connection, and its client is the one to tell of it.
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}
