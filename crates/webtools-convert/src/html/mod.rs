//! HTML to Markdown: parse once, choose, render.
//!
//! [`parse`] builds a [`dom`]. [`classify`] gives each element its [`hints`] by the [`vocabulary`], and
//! [`style`] corrects them by the page's CSS. [`view`] says what each node is to a reader, [`select`]
//! chooses the main content and [`render`] writes it, with the help of [`code`], [`table`] and
//! [`math`]. A page that shows next to nothing, or whose body is [`late`], is read again for what it
//! hides. It may be a [`shell`] for its scripts to fill, or have [`gaps`] for them.

mod attr;
mod classify;
mod code;
mod dom;
mod gaps;
mod hints;
mod late;
mod masked;
mod math;
mod metadata;
mod money;
mod navigation;
mod parse;
mod render;
mod select;
mod shell;
mod style;
mod table;
mod text;
mod view;
mod vocabulary;

use self::dom::Dom;
use self::metadata::Subject;
use self::parse::{Noscript, parse};
#[cfg(feature = "unstable-training")]
pub use self::select::training;
use self::select::{Model, Selection};
pub use self::style::{StyleSheet, style_sheet_urls};
use self::view::{Hidden, Role, View};
use crate::{Converted, Error, Format, Input, Via};

/// A page with fewer bytes of prose than this, outside its menus, is nearly empty.
const NEARLY_EMPTY: usize = 200;

const NEEDS_SCRIPTS: &str = "the page needs JavaScript for its content";
const PART_NEEDS_SCRIPTS: &str = "the page seems to need JavaScript for its main content";
const HAS_GAPS: &str = "some values are missing, as the page needs JavaScript to fill them in";
const READ_HIDDEN: &str = "includes hidden or noscript text, as the page shows little else";
const READ_LATE: &str = "includes text that is hidden until a script shows it";
const LEFT_OUT: &str = "much was left out; format \"full\" has it";
const LEFT_OUT_COMMENTS: &str = "comments were left out; format \"full\" has them";
const PAYWALLED: &str = "the page has a paywall, so this may be only its start";
const FLATTENED: &str = "over-deep markup was flattened";
const UNSTYLED: &str = "the style sheets were too complex to apply";
const LOST_LINKS: &str = "later link addresses were left out for their bulk";

pub(crate) fn convert(html: &str, input: &Input<'_>) -> Result<Converted, Error> {
    convert_with(html, None, input)
}

fn convert_with(html: &str, model: Option<&Model>, input: &Input<'_>) -> Result<Converted, Error> {
    with_page(html, input, |subject, shows| {
        let page = subject.page;
        let mut converted = read(subject, model, input)?;
        converted.metadata = metadata::facts(subject, input);
        metadata::add_leads(&mut converted, &page.dom.head, input);
        match shows {
            Shows::Content => {}
            Shows::LateContent => converted.notes.push(READ_LATE.into()),
            Shows::HiddenContent => converted.notes.push(READ_HIDDEN.into()),
            Shows::Little { prose } => {
                let is_frameset =
                    || page.shown(page.dom.root()).any(|it| page.role(it) == Role::Frame);
                let is_shell =
                    !page.dom.head.scripts.is_empty() && prose < NEARLY_EMPTY / 2 && !is_frameset();
                let is_bare = is_shell || prose < NEARLY_EMPTY / 8;
                let enough = prose + if is_bare { 1 } else { NEARLY_EMPTY };
                converted.needs_scripts = is_shell;
                converted.notes.extend(is_shell.then(|| NEEDS_SCRIPTS.into()));
                append_unshown(&mut converted, (html, page.dom), enough, input)?;
            }
        }
        if !converted.needs_scripts && !input.rendered && shell::has_empty_root(page) {
            converted.needs_scripts = true;
            converted.notes.push(PART_NEEDS_SCRIPTS.into());
        } else if !converted.needs_scripts
            && !input.rendered
            && gaps::any_in_content(page, subject.headline)
        {
            converted.needs_scripts = true;
            converted.notes.push(HAS_GAPS.into());
        }
        Ok(converted)
    })
}

enum Shows {
    Content,
    /// Its body is hidden until a script shows it.
    LateContent,
    HiddenContent,
    Little {
        prose: usize,
    },
}

/// Calls `read` with the page as a reader sees it, or with its hidden parts if it shows little else.
fn with_page<T>(
    html: &str,
    input: &Input<'_>,
    read: impl FnOnce(&Subject<'_>, Shows) -> Result<T, Error>,
) -> Result<T, Error> {
    let dom = parse(html, Noscript::Skip, input)?;
    let page = View::new(&dom, Hidden::Skip);
    let subject = Subject::new(&page, input);
    if input.rendered {
        return read(&subject, Shows::Content);
    }
    let prose = select::prose_length(&page, NEARLY_EMPTY);
    if prose >= NEARLY_EMPTY {
        return match late::bodies(&page, subject.headline).as_slice() {
            [] => read(&subject, Shows::Content),
            late => read(
                &Subject::new(&View::new(&dom, Hidden::ReadOnly(late)), input),
                Shows::LateContent,
            ),
        };
    }
    // A short page is not an empty one: what is hidden has to be much more.
    let enough = prose + NEARLY_EMPTY;
    let revealed = parse(html, Noscript::Read, input)?;
    let revealed = View::new(&revealed, Hidden::Read);
    if select::prose_length(&revealed, enough) >= enough {
        read(&Subject::new(&revealed, input), Shows::HiddenContent)
    } else {
        read(&subject, Shows::Little { prose })
    }
}

pub(crate) fn refresh_target(html: &str) -> Option<String> {
    // Most pages are turned away without being parsed.
    let mentions_refresh = memchr::memchr2_iter(b'f', b'F', html.as_bytes())
        .any(|at| html.get(at..at + 5).is_some_and(|word| word.eq_ignore_ascii_case("fresh")));
    let input = Input::new(html.as_bytes());
    metadata::refresh_target(&mentions_refresh.then(|| parse(html, Noscript::Skip, &input))?.ok()?)
}

fn read(
    subject: &Subject<'_>,
    model: Option<&Model>,
    input: &Input<'_>,
) -> Result<Converted, Error> {
    input.checkpoint()?;
    let page = subject.page;
    let title = metadata::title(page);
    let selection = match input.format {
        Format::Full => Selection::everything(page),
        _ => select::main_content(subject, title.as_deref(), model, input)?,
    };
    let mut converted = Converted { title, ..written(page, &selection, input)? };
    if let Some(structure) = &mut converted.structure {
        structure.navigation = navigation::links(page, &selection, input);
    }
    Ok(converted)
}

fn written(page: &View<'_>, selection: &Selection, input: &Input<'_>) -> Result<Converted, Error> {
    let rendered = render::render(page, selection, input)?;
    let notes = [
        (selection.omitted.is_much, LEFT_OUT),
        (selection.omitted.has_comments && !selection.omitted.is_much, LEFT_OUT_COMMENTS),
        (selection.has_paywall, PAYWALLED),
        (page.dom.flattened, FLATTENED),
        (page.dom.unstyled, UNSTYLED),
        (rendered.lost_links, LOST_LINKS),
    ];
    let notes =
        notes.iter().filter(|(applies, _)| *applies).map(|&(_, note)| note.into()).collect();
    let content = Converted::new(rendered.content, Via::Converted);
    let (anchors, definitions) = (rendered.anchors, rendered.definitions);
    Ok(Converted { notes, anchors, definitions, structure: Some(rendered.structure), ..content })
}

/// A piece of HTML from a feed, a notebook or a page's data, all of it.
pub(crate) fn fragment(html: &str, input: &Input<'_>) -> Result<Converted, Error> {
    let dom = parse(html, Noscript::Skip, input)?;
    let view = View::new(&dom, Hidden::Skip);
    written(&view, &Selection::everything(&view), input)
}

/// Adds the best text that the page holds but does not show, if there are `enough` bytes of it.
fn append_unshown(
    converted: &mut Converted,
    (html, dom): (&str, &Dom<'_>),
    enough: usize,
    input: &Input<'_>,
) -> Result<(), Error> {
    for unshown in metadata::unshown(html, &dom.head) {
        let Converted { content: text, structure, .. } = fragment(&unshown.html, input)?;
        if text.len() >= enough || unshown.is_vital {
            let gap = if converted.content.is_empty() { "" } else { "\n\n" };
            converted.content.extend([gap, &text]);
            if let Some((whole, added)) = converted.structure.as_mut().zip(structure) {
                whole.append(added, whole.chars + gap.len());
            }
            converted.notes.push(unshown.note.into());
            break;
        }
    }
    Ok(())
}
