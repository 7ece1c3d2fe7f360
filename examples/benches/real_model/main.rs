//! What a real model does with the tools. `cargo xtask model` serves one and runs this.
//!
//! `MODEL_SERVER` is the address of a llama-server. `DEFINITIONS` may name a file of stored
//! definitions, to offer in place of today's.

mod agents;
mod calls;
mod web;

use std::env;
use std::error::Error;
use std::time::Duration;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The server has one model, whatever it is called.
const MODEL: &str = "local";

struct Server {
    base_url: String,
    client: reqwest::Client,
}

impl Server {
    async fn when_ready(address: &str) -> Outcome<Self> {
        let client = reqwest::Client::builder().no_proxy().build()?;
        for _ in 0..120 {
            let health = client.get(format!("{address}/health")).send().await;
            if health.is_ok_and(|health| health.status().is_success()) {
                return Ok(Self { base_url: format!("{address}/v1"), client });
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        Err(format!("no model was ready at {address} within two minutes").into())
    }
}

#[tokio::main]
async fn main() -> Outcome {
    let Ok(address) = env::var("MODEL_SERVER") else {
        println!("Skipped: `cargo xtask model` runs this.");
        return Ok(());
    };
    let server = Server::when_ready(&address).await?;
    let part = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_wanted = |name| part.as_ref().is_none_or(|part| part == name);
    if is_wanted("calls") {
        calls::run(&server).await?;
    }
    if is_wanted("agents") {
        agents::run(&server).await?;
    }
    Ok(())
}
