//! Frames: the page that one holds, or else its address.

use super::Renderer;
use super::writer::Gap;
use crate::html::attr::Attr;
use crate::html::dom::Node;
use crate::html::parse::{Noscript, parse};
use crate::html::select::Selection;
use crate::html::view::{Hidden, View, one_line};
use crate::{Error, Link, Structure};

impl<'r> Renderer<'r> {
    pub(super) fn frame(&mut self, frame: Node<'r>) -> Result<(), Error> {
        // Only one level is read, as each would parse all the levels inside it again.
        let inner = frame.decoded(Attr::SrcDoc).filter(|_| !self.is_framed);
        let (content, structure) =
            inner.map(|html| self.framed(&html)).transpose()?.unwrap_or_default();
        if content.is_empty() {
            self.frame_address(frame);
        } else if self.is_flowing() {
            let (first, rest) = content.split_once('\n').unwrap_or((&content, ""));
            self.block_gap();
            let marks = self.writer.suspend_marks();
            self.put(first);
            self.writer.verbatim_lines(rest.lines());
            // Inside a quote or a list each line has gained a prefix, which moves the positions.
            if let Some(before) = self.writer.out.strip_suffix(&content) {
                self.structure.append(structure, before.len());
            }
            self.writer.resume_marks(marks);
            self.block_gap();
        } else {
            self.text(&content);
        }
        Ok(())
    }

    /// The framed page shares this one's base and its budget for addresses.
    fn framed(&mut self, html: &str) -> Result<(String, Structure), Error> {
        let dom = parse(html, Noscript::Skip, self.input)?;
        let page = View::new(&dom, Hidden::Skip);
        let selection = Selection::everything(&page);
        let mut inner = Renderer::new(&page, &selection, self.input, self.links.lend());
        inner.is_framed = true;
        inner.node(dom.root())?;
        self.links.take_back(&inner.links);
        Ok((inner.writer.out, inner.structure))
    }

    fn frame_address(&mut self, frame: Node<'r>) {
        let holders = [frame].into_iter().chain(frame.children().filter(|it| it.tag() == "source"));
        let mut sources = holders.flat_map(|it| {
            [Attr::LazySrc, Attr::Src].into_iter().filter_map(move |name| it.decoded(name))
        });
        let Some(address) = sources.find_map(|it| self.links.resolve(&it)) else { return };
        let title = frame.decoded(Attr::Title).map(|it| one_line(&it)).unwrap_or_default();
        let joint = if title.is_empty() { "" } else { ": " };
        let what = match frame.tag() {
            "video" => "Video",
            "audio" => "Audio",
            _ => "Embedded",
        };
        let label = format!("{what}{joint}{}", title.replace('[', "(").replace(']', ")"));
        self.writer.gap(Gap::Line);
        let marks = self.writer.suspend_marks();
        self.put(&if self.markup {
            format!("[{label}]({address})")
        } else {
            format!("{label} {address}")
        });
        if self.markup {
            let end = self.writer.out.len().saturating_sub(address.len() + "]()".len());
            self.structure
                .links
                .push(Link { text: end.saturating_sub(label.len())..end, url: address });
        }
        self.writer.resume_marks(marks);
        self.writer.gap(Gap::Line);
    }
}
