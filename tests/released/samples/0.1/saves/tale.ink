// The source of assets/engine/tale.dcstory. A conversation resumes only in the very story that it was saved from.
VAR gold = 5
VAR name = ""
LIST wares = bread, milk, salt

== market
~ name = "Wren"
~ wares += milk
Tam: Good morning, {name}. # smile
* [Bread]
    ~ gold -= 2
    ~ wares += bread
    Tam: Anything else? # nod
    ** [Salt] Tam: That leaves {gold - 1}.
    ** [No] Tam: You have {wares}, and {gold} left.
* [Nothing]
- -> END
