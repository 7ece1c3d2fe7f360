//! A layer that sends one origin a token which is renewed on disk, as a platform's service token
//! is. It reads the URLs on the command line, and prints each header line.
//!
//! Needs `TOKEN_ORIGIN`, such as `https://wiki.example.com`, and `TOKEN_FILE`.
//!
//! Depends on webtools-core and tokio (`full`).

use std::env;
use std::error::Error;
use std::path::PathBuf;

use webtools_core::fetch::download::{Head, HopLayer, HopRequest};
use webtools_core::fetch::{FetchError, FetchErrorCode, FetchInput};
use webtools_core::policy::Hop;
use webtools_core::{WebFetch, async_trait};

pub struct TokenFile {
    pub origin: String,
    pub path: PathBuf,
}

#[async_trait]
impl HopLayer for TokenFile {
    async fn before(&self, request: &mut HopRequest) -> Result<(), FetchError> {
        // A redirect may lead anywhere, so this is decided for each request.
        if request.hop().origin() != self.origin {
            return Ok(());
        }
        let token = tokio::fs::read_to_string(&self.path).await;
        let token =
            token.map_err(|error| no_login("the token cannot be read").with_cause(error))?;
        request.set_header("authorization", &format!("Bearer {}", token.trim()))
    }

    async fn after(&self, hop: &Hop, head: &Head) -> Result<(), FetchError> {
        let is_refused = head.status() == 401 && hop.origin() == self.origin;
        if is_refused { Err(no_login("the token was refused")) } else { Ok(()) }
    }
}

/// The message is for the operator, and the reason for the model.
fn no_login(message: &str) -> FetchError {
    FetchError::new(FetchErrorCode::Unavailable, message)
        .with_reason("signing in to the site failed")
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let variable = |name| env::var(name).map_err(|_| format!("set {name}"));
    let layer =
        TokenFile { origin: variable("TOKEN_ORIGIN")?, path: variable("TOKEN_FILE")?.into() };
    let fetch = WebFetch::builder().layer(layer).build()?;
    for url in env::args().skip(1) {
        let outcome = fetch.fetch(FetchInput::new(url)).await;
        let text = outcome.map_or_else(|error| error.render(), |output| output.render());
        println!("{}", text.lines().next().unwrap_or_default());
    }
    Ok(())
}
