//! The HTML around every page.

use maud::{DOCTYPE, Markup, html};

use super::assets::{assets_version, modules_of};

/// Where a page is.
pub struct Location {
    /// The relative path from the page to the site's root, such as `../`.
    pub root: String,
    /// The page's full URL, if the operator has set `web_url`.
    pub url: Option<String>,
}

/// A page's parts.
pub struct Page {
    pub title: String,
    /// A sentence for link previews.
    pub description: String,
    /// The style sheets that the page needs besides the common ones.
    pub styles: &'static [&'static str],
    pub script: Option<&'static str>,
    /// The CSS class of the body.
    pub class: &'static str,
    pub body: Markup,
}

impl Page {
    /// An ordinary content page: `main` under the site's navigation.
    pub(super) fn titled(
        title: String,
        description: String,
        location: &Location,
        main: Markup,
    ) -> Self {
        let root = &location.root;
        let body = html! {
            nav.site aria-label="Site" {
                a href=(root) { "tilehall" }
                a.button.small href={ (root) "top" } { "Tables" }
                a.button.small href={ (root) "watch" } { "Watch" }
                a.button.small.main href=(root) { "Play" }
            }
            main.stack { (main) }
        };
        Self {
            title,
            description,
            styles: &["pages.css"],
            script: None,
            class: "",
            body,
        }
    }

    pub fn render(&self, location: &Location) -> String {
        let assets = format!("{}assets/{}/", location.root, assets_version());
        let styles = ["base.css", "board.css", "colours.css"]
            .iter()
            .chain(self.styles);
        let markup = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · tilehall" }
                    meta name="description" content=(self.description);
                    meta property="og:site_name" content="tilehall";
                    meta property="og:type" content="website";
                    meta property="og:title" content=(self.title);
                    meta property="og:description" content=(self.description);
                    @if let Some(url) = &location.url {
                        meta property="og:url" content=(url);
                    }
                    link rel="icon" href={ (assets) "icon.svg" };
                    @for style in styles {
                        link rel="stylesheet" href={ (assets) (style) };
                    }
                    @if let Some(script) = self.script {
                        script type="module" src={ (assets) (script) } {}
                        @for module in &modules_of(script)[1..] {
                            link rel="modulepreload" href={ (assets) (module) };
                        }
                    }
                }
                body class=(self.class) data-root=(location.root) { (self.body) }
            }
        };
        markup.into_string()
    }
}

/// One labelled figure, within a `dl.figures`.
pub(super) fn figure(label: &str, value: impl std::fmt::Display) -> Markup {
    html! { div { dt { (label) } dd { (value.to_string()) } } }
}
