//! What rustdoc makes of the crate.

use crate::cargo::{build_folder, cargo};
use kit::{assert_contains, cases, root, succeeds, Case};
use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag};
use std::fs;
use std::path::{Path, PathBuf};

pub fn cases() -> Vec<Case> {
    cases![the_reference_builds_as_on_docs_rs, the_manuals_links_work_as_files]
}

/// One test, since each test has a process of its own and would build the docs again.
fn the_reference_builds_as_on_docs_rs() {
    let manifest = read(root().join("Cargo.toml"));
    let features =
        between(&manifest, "docs.rs]\nfeatures = [", "]").next().unwrap().replace('"', "");
    let (mut command, folder) = (cargo("reference"), build_folder("reference").join("doc"));
    _ = fs::remove_dir_all(&folder);
    command.args(["doc", "--lib", "--no-deps", "--features", &features]);
    succeeds(command.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", "--cfg docsrs -Dwarnings"));
    let docs = &folder.join("libopencl_sys");
    it_has_a_short_front_page_and_a_page_for_every_name(docs);
    the_manuals_links_work(docs);
    each_function_opens_with_what_it_does(docs);
    each_link_to_an_example_leads_to_a_call(docs);
    items_show_their_feature_and_no_page_shows_the_builders_folder(docs);
}

fn read(file: impl AsRef<Path>) -> String {
    fs::read_to_string(&file).unwrap_or_else(|error| panic!("{:?}: {error}", file.as_ref()))
}

/// Each part of `text` from a `start` to the next `end`.
fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| rest.split(end).next())
}

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn it_has_a_short_front_page_and_a_page_for_every_name(docs: &Path) {
    let front = read(docs.join("index.html"));
    assert!(front.len() < 20_000 && !front.contains("class=\"constant\""), "{front}");

    let all = read(docs.join("all.html"));
    let paths = Vec::from_iter(between(&all, ".html\">", "</a>"));
    let record = read(root().join("tests/conformance/api.txt"));
    let names = record.lines().filter_map(|line| Some(line.split_once(": ")?.0));
    let names = Vec::from_iter(names.filter(|name| {
        name.to_lowercase().trim_start_matches('_').starts_with("cl")
            && !name.contains([':', '.', ' '])
    }));
    assert!(names.len() > 2400, "{} names", names.len());
    for name in names {
        let suffix = format!("::{name}");
        let pages =
            paths.iter().filter(|path| path.starts_with("reference::") && path.ends_with(&suffix));
        assert_eq!(pages.count(), 1, "{name}");
    }
    let page = |name: &str| read(docs.join("reference").join(name).join("index.html"));
    assert_contains(
        &page("opencl_1_1"),
        &["fn.clCreateSubBuffer.html", "struct.cl_buffer_region.html"],
    );
    assert_contains(
        &page("cl_khr_semaphore"),
        &[
            "ext/struct.KhrSemaphore.html",
            "type.cl_semaphore_khr.html",
            "A key of <code>clGetSemaphoreInfoKHR",
            "Also an entry in a list of <code>cl_semaphore_properties_khr",
        ],
    );
    let sampler = read(docs.join("reference/opencl_2_0/type.cl_sampler_properties.html"));
    assert_contains(&sampler, &["constant.CL_SAMPLER_FILTER_MODE.html"]);
}

/// The pages of the core functions in the raw form, and in the checked one.
fn function_pages(docs: &Path) -> [Vec<(String, PathBuf)>; 2] {
    let versions = entries(docs.join("reference")).filter(|path| path.is_dir());
    let raw = Vec::from_iter(versions.flat_map(entries));
    [raw, Vec::from_iter(entries(docs.join("checked")))].map(|pages| {
        Vec::from_iter(pages.into_iter().filter_map(|page| {
            let name = page.file_stem()?.to_str()?.strip_prefix("fn.")?.to_owned();
            (name.starts_with("cl") && !name.contains('_')).then_some((name, page))
        }))
    })
}

fn each_function_opens_with_what_it_does(docs: &Path) {
    let mut pages = Vec::from_iter(function_pages(docs).concat().into_iter().map(|it| it.1));
    pages.extend(entries(docs.join("ext")).filter(|path| path.is_file()));
    pages.push(docs.join("checked/struct.Table.html"));
    let mut count = 0;
    for html in pages.iter().map(read) {
        let blocks = between(&html, "<div class=\"docblock\"><p>", "</div>");
        for block in blocks
            .filter(|block| block.contains("href=\"https://") && block.contains(">Reference<"))
        {
            let first = block.split("</p>").next().unwrap();
            let verb = first.split([' ', ',']).next().unwrap();
            assert!(
                verb.ends_with('s') && first.ends_with('.') && !first.contains("href"),
                "{first}"
            );
            count += 1;
        }
    }
    assert!(count > 470, "{count} functions");
}

fn each_link_to_an_example_leads_to_a_call(docs: &Path) {
    for form in function_pages(docs) {
        let mut count = 0;
        for (name, page) in form {
            let html = read(&page);
            let Some((before, _)) = html.split_once(">Example</a>") else { continue };
            let link = between(before, "href=\"", "\"").last().unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, "main-content"));
            let (target, start) = (read(page.with_file_name(file)), format!("id=\"{anchor}\""));
            let section = between(&target, &start, "<h2").next().unwrap();
            let mut code = between(section, "<pre class=\"rust", "</pre>");
            assert!(code.any(|code| code.contains(&name)), "{name}: {link}");
            count += 1;
        }
        assert!(count >= 20, "{count} examples");
    }
}

fn the_manuals_links_work(docs: &Path) {
    let mut count = 0;
    let pages = entries(docs.join("manual")).filter(|path| path.is_dir());
    let pages = pages.chain([docs.into()]).map(|folder| folder.join("index.html"));
    let items = entries(docs.join("checked")).chain([docs.join("ext/struct.KhrSemaphore.html")]);
    for page in pages.chain(items.filter(|path| path.extension() == Some("html".as_ref()))) {
        let html = read(&page);
        let texts = between(&html, "<div class=\"docblock\">", "</details>");
        let links = texts.flat_map(|text| between(text, "href=\"", "\""));
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { html.clone() } else { read(page.with_file_name(file)) };
            assert!(
                anchor.is_empty() || target.contains(&format!("id=\"{anchor}\"")),
                "{page:?}: {link}"
            );
            count += usize::from(!file.is_empty());
        }
    }
    assert!(count > 15, "{count} links");
}

fn the_manuals_links_work_as_files() {
    for page in entries(root().join("docs")).chain([root().join("README.md")]) {
        let text = read(&page);
        let undefined =
            |link: BrokenLink<'_>| panic!("{page:?} does not define [{}]", link.reference);
        let events =
            Parser::new_with_broken_link_callback(&text, Options::ENABLE_TABLES, Some(undefined));
        let links = events.filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url),
            _ => None,
        });
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target =
                if file.is_empty() { text.clone() } else { read(page.with_file_name(file)) };
            let heading = format!("# {}\n", anchor.replace('-', " "));
            assert!(
                anchor.is_empty()
                    || target.to_lowercase().replace('-', " ").replace('`', "").contains(&heading),
                "{page:?}: {link}"
            );
        }
    }
}

fn items_show_their_feature_and_no_page_shows_the_builders_folder(docs: &Path) {
    let needs = |page: &str| {
        Vec::from_iter(
            between(&read(docs.join(page)), "crate feature <code>", "<").map(String::from),
        )
    };
    assert_eq!(needs("checked/fn.clFinish.html"), ["checked"]);
    assert_eq!(needs("dynamic/fn.load.html"), ["dynamic"]);
    assert_eq!(needs("ext/struct.KhrSemaphore.html"), ["checked"]);
    assert_eq!(needs("reference/vectors/struct.cl_int2.html"), ["bytemuck"; 2]);
    for page in ["reference/opencl_1_0/fn.clFinish.html", "manual/bindings/index.html"] {
        assert!(!read(docs.join(page)).contains("Available on"), "{page}");
    }

    let constant = read(docs.join("reference/opencl_1_0/constant.CL_SUCCESS.html"));
    assert_contains(&constant, &["src/libopencl_sys/generated/constants.rs.html"]);
    let mut search = std::process::Command::new("grep");
    let folder = root().strip_prefix("/").unwrap().join("src");
    assert_eq!(kit::fails(search.arg("-rlF").arg(folder).arg(docs.parent().unwrap())), "");
}
