//! The attributes of `dc-boot`. Use them through that crate, which documents them.
//!
//! Each one only finds the function's name and hands over to a `macro_rules!` macro in `dc-boot`, which differs between
//! the console and the host.

use proc_macro::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};

/// Marks the function where the program starts.
#[proc_macro_attribute]
pub fn entry(options: TokenStream, item: TokenStream) -> TokenStream {
    expand("__entry", options, item)
}

/// Marks a test that needs the console.
#[proc_macro_attribute]
pub fn test(options: TokenStream, item: TokenStream) -> TokenStream {
    expand("__test", options, item)
}

/// Marks a benchmark.
#[proc_macro_attribute]
pub fn bench(options: TokenStream, item: TokenStream) -> TokenStream {
    expand("__bench", options, item)
}

/// Gives `::dc_boot::HELPER! { NAME (OPTIONS) [ATTRIBUTES] FUNCTION }`.
///
/// A crate that re-exports `dc-boot` puts its own path to that in square brackets, before the options.
fn expand(helper: &str, options: TokenStream, item: TokenStream) -> TokenStream {
    let mut options = options.into_iter().peekable();
    let boot = match options.next_if(|it| matches!(it, TokenTree::Group(it) if it.delimiter() == Delimiter::Bracket)) {
        Some(TokenTree::Group(path)) => path.stream().to_string().replace(' ', ""),
        _ => "::dc_boot".into(),
    };
    let tokens: Vec<TokenTree> = item.into_iter().collect();
    let attribute_tokens = 2 * tokens.chunks(2).take_while(|pair| is_attribute(pair)).count();
    let (attributes, function) = tokens.split_at(attribute_tokens);
    let Some(name) = function_name(function) else {
        let message = TokenTree::from(Literal::string("this attribute belongs on a function"));
        return invoke("::core::compile_error", [message].into_iter().collect());
    };
    let header: [TokenTree; 3] = [
        name.clone().into(),
        Group::new(Delimiter::Parenthesis, options.collect()).into(),
        Group::new(Delimiter::Bracket, attributes.iter().cloned().collect()).into(),
    ];
    invoke(&format!("{boot}::{helper}"), header.into_iter().chain(function.iter().cloned()).collect())
}

fn is_attribute(pair: &[TokenTree]) -> bool {
    matches!(pair, [TokenTree::Punct(hash), TokenTree::Group(_)] if hash.as_char() == '#')
}

fn function_name(function: &[TokenTree]) -> Option<&Ident> {
    function.windows(2).find_map(|pair| match pair {
        [TokenTree::Ident(keyword), TokenTree::Ident(name)] if keyword.to_string() == "fn" => Some(name),
        _ => None,
    })
}

fn invoke(path: &str, arguments: TokenStream) -> TokenStream {
    let mut call = TokenStream::new();
    for segment in path.split("::").skip(1) {
        call.extend([Punct::new(':', Spacing::Joint), Punct::new(':', Spacing::Alone)]);
        call.extend([Ident::new(segment, Span::call_site())]);
    }
    call.extend([Punct::new('!', Spacing::Alone)]);
    call.extend([Group::new(Delimiter::Brace, arguments)]);
    call
}
