% Closest string: the word whose greatest distance from the given ones is least.
int: words;
int: length;
array[1..words, 1..length] of int: word;

array[1..length] of var 0..3: letter;
var int: distance = max(w in 1..words)(sum(i in 1..length)(letter[i] != word[w, i]));

solve :: int_search(letter, dom_w_deg, indomain_min) minimize distance;
