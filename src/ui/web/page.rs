//! The HTML around every page.

use maud::{DOCTYPE, Markup, html};

use super::assets::assets_version;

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

            script: None,
            class: "",
            body,
        }
    }

    pub fn render(&self, location: &Location) -> String {
        let assets = format!("{}assets/{}/", location.root, assets_version());
        let root = &location.root;
        let markup = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover";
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
                    link rel="apple-touch-icon" href={ (root) "icon-192.png" };
                    link rel="manifest" href={ (root) "manifest.json" };
                    meta name="theme-color" content="#f7f5f0" media="(prefers-color-scheme: light)";
                    meta name="theme-color" content="#161616" media="(prefers-color-scheme: dark)";
                    link rel="stylesheet" href={ (assets) "style.css" };
                    @if let Some(script) = self.script {
                        script type="module" src={ (assets) (script) } {}
                    }
                }
                body class=(self.class) data-root=(root) data-version=(assets_version()) { (self.body) }
            }
        };
        markup.into_string()
    }
}

/// One labelled figure, within a `dl.figures`.
pub(super) fn figure(label: &str, value: impl std::fmt::Display) -> Markup {
    html! { div { dt { (label) } dd { (value.to_string()) } } }
}
