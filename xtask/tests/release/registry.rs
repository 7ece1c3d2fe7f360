//! A stand-in for a sparse cargo registry, on loopback.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tiny_http::{Response, Server};

pub(crate) struct Registry {
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub(crate) struct State {
    /// The name and version of each accepted upload, in order.
    pub(crate) uploads: Vec<String>,
    /// A crate whose upload fails.
    pub(crate) refuses: Option<&'static str>,
    /// Whether every request fails.
    pub(crate) is_down: bool,
    index: BTreeMap<String, String>,
    archives: BTreeMap<String, Vec<u8>>,
}

impl Registry {
    pub(crate) fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let registry = Self { server: Arc::clone(&server), state: Arc::default() };
        let (state, origin) = (Arc::clone(&registry.state), registry.origin());
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let mut body = Vec::new();
                request.as_reader().read_to_end(&mut body).unwrap();
                let answer = state.lock().unwrap().answer(&origin, request.url(), &body);
                let (status, body) = answer.map_or_else(|status| (status, vec![]), |ok| (200, ok));
                request.respond(Response::from_data(body).with_status_code(status)).unwrap();
            }
        });
        registry
    }

    pub(crate) fn index_url(&self) -> String {
        format!("sparse+{}/index/", self.origin())
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn origin(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl State {
    fn answer(&mut self, origin: &str, path: &str, body: &[u8]) -> Result<Vec<u8>, u16> {
        match path.split('/').skip(1).collect::<Vec<_>>()[..] {
            _ if self.is_down => Err(500),
            ["index", "config.json"] => {
                Ok(json!({"dl": format!("{origin}/files"), "api": origin}).to_string().into())
            }
            ["index", .., name] => self.index.get(name).cloned().map(Vec::from).ok_or(404),
            ["files", name, version, "download"] => {
                self.archives.get(&format!("{name} {version}")).cloned().ok_or(404)
            }
            ["api", "v1", "crates", "new"] => self.publish(body),
            _ => Err(404),
        }
    }

    fn publish(&mut self, body: &[u8]) -> Result<Vec<u8>, u16> {
        let (metadata, rest) = length_prefixed(body);
        let (archive, _) = length_prefixed(rest);
        let mut entry: Value = serde_json::from_slice(metadata).unwrap();
        let name = entry["name"].as_str().unwrap().to_owned();
        let release = format!("{name} {}", entry["vers"].as_str().unwrap());
        if self.refuses == Some(&name) || self.archives.contains_key(&release) {
            return Err(403);
        }

        // An upload and an index line describe dependencies in different words.
        for dependency in entry["deps"].as_array_mut().unwrap() {
            dependency["req"] = dependency["version_req"].take();
            if let Some(alias) = dependency.get("explicit_name_in_toml").cloned() {
                dependency["package"] = std::mem::replace(&mut dependency["name"], alias);
            }
        }
        entry["cksum"] = format!("{:x}", Sha256::digest(archive)).into();
        *self.index.entry(name).or_default() += &format!("{entry}\n");
        self.archives.insert(release.clone(), archive.into());
        self.uploads.push(release);
        Ok("{}".into())
    }
}

fn length_prefixed(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (length, rest) = bytes.split_first_chunk().unwrap();
    rest.split_at(u32::from_le_bytes(*length) as usize)
}
