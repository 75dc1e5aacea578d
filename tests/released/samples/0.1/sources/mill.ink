LIST goods = (flour), bran, (oats)
VAR coins = 3
VAR weight = 1.5
VAR name = "Wren"
VAR next = -> farewell
EXTERNAL price(sacks)
-> miller

=== miller
{Morning|Back again}, {name}. # warm
You carry {goods} <>
and {coins} coins.
<- gossip
* {coins > 0} [Pay] -> paid
+ Leave[.] now. -> next

= paid
~ spend(coins, price(2))
~ goods += bran
~ weight = weight * 3
~ name = "friend"
-> bell ->
{LIST_COUNT(goods)} goods weigh {weight}; {coins mod 2 == 1: odd|even}.
-> miller

=== gossip
* [Ask] It rains. -> DONE

=== bell
Ding.
->->

=== farewell
Goodbye after {miller} visit and {TURNS_SINCE(-> bell)} turn.
-> END

=== function spend(ref purse, cost)
~ temp left = purse - cost
~ purse = left

=== function price(sacks)
~ return sacks
