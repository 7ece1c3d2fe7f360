//! Builds the wheel and the npm packages, which hold the command's binary for this platform.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use tempfile::TempDir;
use xshell::{Shell, cmd};

use crate::workspace::{COMMAND, Workspace};

pub(crate) const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// Rust's names for each platform, and Node's. `.github/workflows/packages.yml` has a runner for each.
const PLATFORMS: [Platform; 5] = [
    Platform { rust: ("linux", "x86_64"), os: "linux", cpu: "x64" },
    Platform { rust: ("linux", "aarch64"), os: "linux", cpu: "arm64" },
    Platform { rust: ("macos", "x86_64"), os: "darwin", cpu: "x64" },
    Platform { rust: ("macos", "aarch64"), os: "darwin", cpu: "arm64" },
    Platform { rust: ("windows", "x86_64"), os: "win32", cpu: "x64" },
];

struct Platform {
    rust: (&'static str, &'static str),
    os: &'static str,
    cpu: &'static str,
}

impl Platform {
    /// `npm/webtools.js` finds the binary by this name.
    fn package_name(&self, main_name: &str) -> String {
        format!("{main_name}-{}-{}", self.os, self.cpu)
    }
}

pub(crate) struct Prebuilt {
    pub(crate) wheel: PathBuf,
    /// The name of the npm package that users install.
    pub(crate) npm_name: String,
    /// That package, and this platform's.
    pub(crate) npm_packages: [PathBuf; 2],
}

impl Prebuilt {
    /// Leaves the files in `prebuilt/` in the target folder.
    pub(crate) fn build(workspace: &Workspace) -> Result<Self> {
        let (sh, target) = (&workspace.sh, workspace.metadata.target_directory.as_std_path());
        let platform = PLATFORMS.iter().find(|it| it.rust == (OS, ARCH));
        let platform = platform.with_context(|| format!("{OS} on {ARCH} has no npm package"))?;
        let out = target.join("prebuilt");
        sh.remove_path(&out)?;

        let maturin = workspace.python_for("prebuilt")?.with_file_name("maturin");
        cmd!(sh, "{maturin} build --out {out}").run()?;
        let wheel = sh.read_dir(&out)?.pop().context("maturin made no wheel")?;

        let command = workspace.package(COMMAND)?;
        let mut manifest: Value = serde_json::from_str(&sh.read_file("npm/package.json")?)?;
        manifest["version"] = json!(command.version);
        if let Some(url) = command.repository.as_ref().filter(|it| !it.is_empty()) {
            manifest["repository"] = json!({"type": "git", "url": url});
        }
        let npm_name = manifest["name"].as_str().context("npm/package.json has no name")?.into();
        let binary = target.join(format!("dist/webtools{EXE_SUFFIX}"));
        let launcher = ["npm/webtools.js", "README.md"].map(Path::new);
        let npm_packages = [
            pack(sh, &main_manifest(&manifest), &launcher, &out)?,
            pack(sh, &platform_manifest(&manifest, platform), &[&binary], &out)?,
        ];
        println!("The wheel and the npm packages are in {}.", out.display());
        Ok(Self { wheel, npm_name, npm_packages })
    }
}

/// npm installs the one optional dependency that suits the machine, so no script has to run.
fn main_manifest(base: &Value) -> Value {
    let name = base["name"].as_str().unwrap_or_default();
    let each = PLATFORMS.iter().map(|it| (it.package_name(name), base["version"].clone()));
    let mut manifest = base.clone();
    manifest["optionalDependencies"] = each.collect::<Map<_, _>>().into();
    manifest
}

fn platform_manifest(base: &Value, platform: &Platform) -> Value {
    let name = base["name"].as_str().unwrap_or_default();
    let mut manifest = json!({
        "name": platform.package_name(name),
        "description": format!("The binary of {name} for one platform"),
        "os": [platform.os],
        "cpu": [platform.cpu],
        // Yarn would otherwise leave the binary in a zip file.
        "preferUnplugged": true,
    });
    for field in ["version", "license", "repository"] {
        if let Some(value) = base.get(field) {
            manifest[field] = value.clone();
        }
    }
    if platform.os == "linux" {
        manifest["libc"] = json!(["glibc"]);
    }
    manifest
}

fn pack(sh: &Shell, manifest: &Value, files: &[&Path], out: &Path) -> Result<PathBuf> {
    let folder = TempDir::new()?;
    sh.write_file(folder.path().join("package.json"), format!("{manifest:#}\n"))?;
    for file in files.iter().copied().chain(LICENCES.map(Path::new)) {
        sh.copy_file(file, folder.path())?;
    }
    let _inside = sh.push_dir(folder.path());
    let package = out.join(cmd!(sh, "{NPM} pack --silent --pack-destination {out}").read()?);
    ensure!(package.is_file(), "npm did not write {}", package.display());
    Ok(package)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_package_requires_each_platforms_at_its_own_version() {
        let base = json!({"name": "@harbour/web", "version": "1.2.3", "bin": {"web": "web.js"}});
        let main = main_manifest(&base);
        for platform in &PLATFORMS {
            let own = platform_manifest(&base, platform);
            assert_eq!(main["optionalDependencies"][own["name"].as_str().unwrap()], "1.2.3");
            assert_eq!(own["version"], "1.2.3");
            // A second `bin` of one name would clash with the launcher.
            assert_eq!(own.get("bin"), None);
        }
        assert_eq!(platform_manifest(&base, &PLATFORMS[3])["name"], "@harbour/web-darwin-arm64");
    }
}
