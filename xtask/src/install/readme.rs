//! What the README tells a new user to write.

use anyhow::{Context, Result, ensure};
use toml_edit::DocumentMut;

use crate::workspace::NEWER_RIG;

/// Each adapter, and the example that must build with the README's lines for it.
const EXAMPLES: [(&str, &str); 3] = [
    ("webtools-rig", "examples/rig.rs"),
    ("webtools-openai", "examples/openai_chat.rs"),
    ("webtools-genai", "examples/genai.rs"),
];

/// One block of dependency lines, and the code that goes with it.
pub(super) struct Recipe {
    pub(super) adapter: &'static str,
    pub(super) example: &'static str,
    pub(super) manifest: DocumentMut,
    pub(super) snippet: String,
}

impl Recipe {
    pub(super) fn all_in(readme: &str) -> Result<Vec<Self>> {
        let blocks = |language| {
            let fenced = readme.split("```").filter(move |block| block.starts_with(language));
            fenced.filter_map(|block| Some(block.split_once('\n')?.1))
        };
        let mut recipes = Vec::new();
        for (adapter, example) in EXAMPLES {
            let snippet = blocks("rust").find(|code| code.contains(&adapter.replace('-', "_")));
            let snippet =
                snippet.with_context(|| format!("the README has no code for {adapter}"))?;
            let before = recipes.len();
            for lines in blocks("toml").filter(|lines| lines.contains(adapter)) {
                let manifest: DocumentMut = lines.parse()?;
                let path = manifest["dependencies"][adapter].get("path").and_then(|it| it.as_str());
                let is_right = path.is_some_and(|it| it.ends_with(&format!("/crates/{adapter}")));
                ensure!(is_right, "the README's path to {adapter} is wrong");
                recipes.push(Self { adapter, example, manifest, snippet: snippet.into() });
            }
            ensure!(recipes.len() > before, "the README has no dependency lines for {adapter}");
        }
        Ok(recipes)
    }

    pub(super) fn is_for_newer_rig(&self) -> bool {
        self.manifest.to_string().contains(NEWER_RIG)
    }

    /// Code with the one change that the README asks of a user of the newer rig.
    pub(super) fn adapted(&self, code: &str) -> String {
        let module = if self.is_for_newer_rig() { "v0_46::" } else { "" };
        code.replace("use webtools_rig::", &format!("use webtools_rig::{module}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const README: &str = include_str!("../../../README.md");

    #[test]
    fn the_readme_has_lines_for_each_framework_and_both_rigs() {
        let recipes = Recipe::all_in(README).unwrap();
        let found: Vec<_> = recipes.iter().map(|it| (it.adapter, it.is_for_newer_rig())).collect();
        let rigs = [("webtools-rig", false), ("webtools-rig", true)];
        assert_eq!(found, [rigs, [("webtools-openai", false), ("webtools-genai", false)]].concat());
        assert!(Recipe::all_in(&README.replace("crates/webtools-genai", "genai")).is_err());
    }
}
