//! What `cargo xtask train` needs from the shipped code. Unstable: it may change in any release.

use serde::Serialize;

use super::blocks::Blocks;
use super::layout::Layout;
use super::network::Groups;
use super::surroundings::Surroundings;
use super::{MOST_BLOCKS, features, words};
use crate::html::{convert_with, metadata, with_page};
use crate::{Error, ErrorKind, Input};

/// Weights, whole or trained in part.
pub struct Model(super::Model);

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").finish_non_exhaustive()
    }
}

/// A page's blocks and containers, as words.
#[derive(Debug, Default, Serialize)]
pub struct Words {
    /// Each block's text, its opening words and its container.
    blocks: Vec<(String, String, usize)>,
    /// Each container's parent, its share of the page and the words of its markup.
    containers: Vec<(usize, f32, String)>,
}

/// A page's features.
#[derive(Debug, Default, Serialize)]
pub struct Features {
    names: Vec<&'static str>,
    groups: Groups,
    /// Block after block.
    #[serde(skip)]
    pub values: Vec<f32>,
}

impl Model {
    /// Reads weights in the form of `model.json`.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let damaged = |error: serde_json::Error| Error::new(ErrorKind::Damaged, error.to_string());
        super::Model::from_json(json).map(Self).map_err(damaged)
    }

    /// The Markdown that these weights make of a page.
    pub fn convert(&self, html: &str, input: &Input<'_>) -> Result<String, Error> {
        Ok(convert_with(html, Some(&self.0), input)?.content)
    }

    /// What the word lists are trained on.
    pub fn words(&self, html: &str, input: &Input<'_>) -> Result<Words, Error> {
        self.with_layout(html, input, |layout| {
            let block = |index| {
                let (text, mut opening) = (layout.blocks.text(index), String::new());
                words::of_text(text, |word| push_word(&mut opening, word));
                (text.to_owned(), opening, layout.homes[index])
            };
            let containers = layout.containers.iter().map(|container| {
                let mut markup = String::new();
                let node = layout.page.dom.node(container.node);
                words::names(node).for_each(|it| it.words(|word| push_word(&mut markup, word)));
                (container.parent, container.share, markup)
            });
            let blocks = (0..layout.blocks.len()).map(block).collect();
            Words { blocks, containers: containers.collect() }
        })
    }

    /// What the network is trained on.
    pub fn features(&self, html: &str, input: &Input<'_>) -> Result<Features, Error> {
        self.with_layout(html, input, |layout| {
            let near = Surroundings::new(layout);
            let columns = features::describe(layout, &near, &self.0);
            let values = (0..columns.rows()).flat_map(|block| columns.row(block)).collect();
            Features { names: columns.names, groups: near.groups(layout), values }
        })
    }

    fn with_layout<T: Default>(
        &self,
        html: &str,
        input: &Input<'_>,
        read: impl FnOnce(&Layout<'_>) -> T,
    ) -> Result<T, Error> {
        with_page(html, input, |subject, _| {
            let page = subject.page;
            let title = metadata::title(page);
            let blocks = Blocks::new(page, MOST_BLOCKS).filter(|blocks| blocks.len() > 0);
            let layout =
                blocks.as_ref().map(|it| Layout::new(subject, it, title.as_deref(), &self.0));
            Ok(layout.as_ref().map(read).unwrap_or_default())
        })
    }
}

fn push_word(words: &mut String, word: &[u8]) {
    words.extend([&String::from_utf8_lossy(word), " "]);
}
