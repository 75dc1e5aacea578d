//! The attributes of `dc-boot`, for a game that does not depend on that crate by name.

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

fn tokens(source: &str) -> TokenStream {
    source.parse().expect("the source is this file's own")
}

/// Gives `#[::dc_engine::boot::NAME([::dc_engine::boot] OPTIONS)] ITEM`.
pub fn hand_to_boot(name: &str, options: TokenStream, item: TokenStream) -> TokenStream {
    let mut arguments = tokens("[::dc_engine::boot]");
    arguments.extend(options);
    let mut attribute = tokens(&format!("::dc_engine::boot::{name}"));
    attribute.extend([Group::new(Delimiter::Parenthesis, arguments)]);
    let mut output = tokens("#");
    output.extend([Group::new(Delimiter::Bracket, attribute)]);
    output.extend(item);
    output
}

/// Starts a function by enabling the crash screen, so that no failure leaves the television black.
pub fn with_crash_screen(function: TokenStream) -> TokenStream {
    let mut function: Vec<TokenTree> = function.into_iter().collect();
    if let Some(TokenTree::Group(body)) = function.last_mut() {
        let mut statements = tokens("::dc_engine::pvr::enable_crash_screen();");
        statements.extend(body.stream());
        let span = body.span();
        *body = Group::new(body.delimiter(), statements);
        body.set_span(span);
    }
    function.into_iter().collect()
}
