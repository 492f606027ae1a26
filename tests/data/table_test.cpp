#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "lang/data/data.hpp"
#include "lang/error.hpp"
#include "lang/value/printing.hpp"

namespace btlang {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The value of a file with these bytes, or its error.
std::string loaded(const std::string& name, std::string_view bytes) {
  const std::string path = testing::TempDir() + std::to_string(getpid()) + name;
  std::ofstream(path, std::ios::binary) << bytes;
  std::string result;
  try {
    result = to_literal(load_file(path));
  } catch (const Error& error) {
    result = render(error.diagnostic());
  }
  std::remove(path.c_str());
  return result;
}

std::string table(std::string_view bytes) { return loaded("t.csv", bytes); }
std::string json(std::string_view bytes) { return loaded("t.json", bytes); }

TEST(Table, AsPeopleSaveIt) {
  const std::string clean =
      R"([{"part": "nut, small", "cost": 0.1, "stock": 1200}, {"part": "écrou", "cost": 2.75, "stock": none}])";
  for (const char* text : {
           "part,cost,stock\n\"nut, small\",0.1,1200\nécrou,2.75,\n",
           "part,cost,stock\r\"nut, small\",0.1,1200\récrou,2.75,",
           "\xEF\xBB\xBFpart;cost;stock\r\nnut, small;0,1;1200\r\nécrou;2,75;\r\n",
           "part;cost;stock\nnut, small;0,10;1.200\nécrou;2,75;\n",
           "part,cost,stock\n\"nut, small\",0.1,\"1,200\"\nécrou,2.75,\n",
           "part,cost,stock\n\"nut, small\",\"0,1\",1200\nécrou,\"2,75\",\n",
           "part\tcost\tstock\nnut, small\t.1\t1.2E+3\nécrou\t2.75\t\n",
           "part|cost|stock\nnut, small|0.1|1200\nécrou|2.75|\n",
           "sep=;\npart;cost;stock\nnut, small;0.1;1200\nécrou;2.75;\n",
           " part , cost,stock\n \"nut, small\" ,\t0.1 ,1200\u00A0\nécrou, 2.75, \n",
           "Stock list,,\n,,\npart,cost,stock\n,,\n\"nut, small\",0.1,1200\n\nécrou,2.75,\n,,\n\n",
           "Stock list, March\npart,cost,stock\n\"nut, small\",0.1,1200\nécrou,2.75,\n",
           "Stock\nExported:,2024-03-01\n\npart,cost,stock\n\"nut, small\",0.1,1200\nécrou,2.75,\n",
           ",part,cost,,stock,\n,\"nut, small\",0.1,,1200,\n,écrou,2.75,,,\n",
       }) {
    EXPECT_EQ(table(text), clean) << text;
  }
}

TEST(Table, OtherShapes) {
  EXPECT_EQ(table("cost\n2,5\n1,25\n"), R"([{"cost": 2.5}, {"cost": 1.25}])");
  EXPECT_EQ(table("Costs\n\ncost\n2\n"), R"([{"cost": 2}])");
  EXPECT_EQ(table("name\nann\n\nbob;cy\ndee\n"), R"([{"name": "ann"}, {"name": "bob;cy"}, {"name": "dee"}])");
  EXPECT_EQ(table(",a\nx,1\n"), R"([{"": "x", "a": 1}])");
  EXPECT_EQ(table("a,b\n"), "[]");
  EXPECT_EQ(table("a,b\nShell,1\nTotal,3\n"), R"([{"a": "Shell", "b": 1}, {"a": "Total", "b": 3}])");
  EXPECT_EQ(table("a,note\n1\n2,late\n"), R"([{"a": 1, "note": none}, {"a": 2, "note": "late"}])");
  EXPECT_EQ(table("a,b\nx,5\" disk\n"), R"([{"a": "x", "b": "5\" disk"}])");
  EXPECT_EQ(table("a,b\n\"two\nlines\",\"say \"\"hi\"\"\"\n"), R"([{"a": "two\nlines", "b": "say \"hi\""}])");
}

TEST(Table, NothingIsRetypedOrRounded) {
  EXPECT_EQ(table("zip,id,long\n01234,9007199254740993,123456789012345678901234\n"),
            R"([{"zip": "01234", "id": 9007199254740993, "long": "123456789012345678901234"}])");
}

TEST(Table, ARowOfNumbersIsNoHeaderUnlessItCountsUp) {
  for (const char* text :
       {"0,12,7\n12,0,3\n7,3,0\n", "5\n7\n", "1,5;2,5\n3;4\n", "Distances\n\n4,2\n1,3\n5,x\n"}) {
    EXPECT_THAT(table(text), HasSubstr("holds only numbers")) << text;
  }
  EXPECT_EQ(table("2023,2024\n5,7\n"), R"([{"2023": 5, "2024": 7}])");
  EXPECT_EQ(table(",4,2\n4,5,7\n"), R"([{"": 4, "4": 5, "2": 7}])");
}

TEST(Table, AmountsInOneCurrencyAreNumbers) {
  EXPECT_EQ(table("a,b\n$1.50,\"$1,250\"\n-$2,$-3\n"), R"([{"a": 1.5, "b": 1250}, {"a": -2, "b": -3}])");
  EXPECT_EQ(table("a;b\n1,50\u00A0€;€ 2\n"), R"([{"a": 1.5, "b": 2}])");
  EXPECT_EQ(table("a,b\n$1,$\n€2,$$\n"), R"([{"a": "$1", "b": "$"}, {"a": "€2", "b": "$$"}])");
}

TEST(Table, AmountsAsAccountantsWriteThem) {
  EXPECT_EQ(table("a,b,c\n(5),$-,\"₹1,23,456.00\"\n7, $ (2.50) ,($1)y\n"),
            R"x([{"a": -5, "b": 0, "c": "₹1,23,456.00"}, {"a": 7, "b": -2.5, "c": "($1)y"}])x");
  EXPECT_EQ(table("a;b\n₹1,23,456.00;-   €\n(₹2);3 €\n"), R"([{"a": 123456, "b": 0}, {"a": -2, "b": 3}])");
  EXPECT_EQ(table("a,b\n(1),-\n(2),3\n"), R"x([{"a": "(1)", "b": "-"}, {"a": "(2)", "b": "3"}])x");
}

TEST(Table, BoolsSharesAndFloats) {
  EXPECT_EQ(table("a,b,c\nTRUE,50%,1.1102230246251565e-16\nfalse,-12.5 %,1e+20\n,0,\n"),
            R"([{"a": true, "b": 0.5, "c": 0.00000000000000011102230246251565}, )"
            R"({"a": false, "b": -0.125, "c": 100000000000000000000}, {"a": none, "b": 0, "c": none}])");
  EXPECT_EQ(table("a,b,c\nTRUE,50%,1E5\nmaybe,25,2\n"),
            R"([{"a": "TRUE", "b": "50%", "c": "1E5"}, {"a": "maybe", "b": "25", "c": "2"}])");
}

TEST(Table, AnotherColumnNeverOverrulesTheDecimalMark) {
  EXPECT_THAT(table("after,cost\n\"1,2\",\"$1,200\"\n"), HasSubstr(R"("cost": 1200)"));
  EXPECT_THAT(table("a;b\n0.5;1.250 €\n"), HasSubstr(R"("b": 1250)"));
  for (const char* text : {"a,b\n\"1,2\",\"1,200\"\n", "a,b\n\"1,2\",1.200\n", "a;b\n1.2;1.200\n",
                           "a,b\n0.5,1.200 €\n", "a;b\nx;$1.200\n"}) {
    EXPECT_THAT(table(text), HasSubstr("could mean")) << text;
  }
}

TEST(Table, TheExtensionAndTheHeaderGiveTheDelimiter) {
  EXPECT_EQ(table("id,note\n1,\"two\nlines\"\n2,5\n"),
            R"([{"id": 1, "note": "two\nlines"}, {"id": 2, "note": "5"}])");
  EXPECT_EQ(table("a,\"b \"\"x\"\";c\"\nx,y;z\n"), R"([{"a": "x", "b \"x\";c": "y;z"}])");
  EXPECT_EQ(table("a,b\nx,p;q;r\ny,s;t;u\n"), R"([{"a": "x", "b": "p;q;r"}, {"a": "y", "b": "s;t;u"}])");
  EXPECT_EQ(loaded("t.tsv", "name\nLee, Jo\nDoe, Al\n"), R"([{"name": "Lee, Jo"}, {"name": "Doe, Al"}])");
  EXPECT_EQ(table("Stock\na;b\nx;1\n"), R"([{"a": "x", "b": 1}])");
  EXPECT_THAT(table("a,b;c\nx,y;z\n"), HasSubstr("could be divided by ';' or by ','"));
  for (const char* text : {"skills\na;b\nc;d\n", "name\nLee, Jo\nDoe, Al\n", "after\n1;2\n3;4\n"})
    EXPECT_THAT(table(text), HasSubstr("could be a title")) << text;
}

TEST(Table, ATotalIsFoundWhereverItStands) {
  for (const char* rows :
       {"x,1\ny,2\nSubtotal,3\nz,4\nTotal,7\n", "x,1\ny,2\nFruit Total,3\nz,4\n", "Total,7\nx,3\ny,4\n",
        "x,1\ny,2\nSub-total:,2\nz,4\n", "x,1\ny,2\nTotal fruit,3\nz,4\n", "x,1\ny,2\nSum,3\nVAT,1\n"}) {
    EXPECT_THAT(table(std::string("a,b\n") + rows), HasSubstr("is the total")) << rows;
  }
  for (const char* rows : {"Shell,1.79\nTotal,1.80\nBP,1.78\n", "rice,5\nDim sum,5\n"})
    EXPECT_THAT(table(std::string("a,b\n") + rows), testing::StartsWith("[{")) << rows;
  EXPECT_THAT(table("film,year\nHeat,1995\nTotal Recall,1990\nUp,2009\n"), HasSubstr(R"("year": 1990)"));
}

TEST(Table, AWorkbookIsCalledOne) {
  EXPECT_THAT(loaded("t.xlsx", std::string_view("PK\3\4\0\0", 6)), HasSubstr("is a workbook"));
}

TEST(Table, AStrayWordIsTraced) {
  const Value rows = parse_table("part,cost\n\"two\nlines\",1\nbolt,n/a\n", "t.csv");
  const Place* cause = rows.at(0).find(Value::string("Cost"))->stray_cause();
  ASSERT_NE(cause, nullptr);
  EXPECT_EQ(to_text(*cause), "t.csv:4:2");
  EXPECT_EQ(cause->source_line, "n/a");
}

TEST(Table, ErrorsNameThePlaceAndTheCause) {
  EXPECT_THAT(table("a,b\nx,1\ny, z,2\nw,3\n"), AllOf(HasSubstr("t.csv:3:"), HasSubstr("3 cells")));
  EXPECT_THAT(table("a,b\nx,y,1\nz,w,2\n"), HasSubstr("t.csv:2:"));
  EXPECT_THAT(table("a,b,c\nx,1,2\ny,2\nz,3,4\n"), AllOf(HasSubstr("t.csv:3:"), HasSubstr("2 cells")));
  EXPECT_THAT(table("name\nann\nbob\nlee, cy\ndee\n"), HasSubstr("t.csv:4:"));
  EXPECT_THAT(table("a,b\nx,\"1,250\"\n"), HasSubstr("could mean 1250 or 1.25"));
  EXPECT_THAT(table("a;b\nx;1.250\n"), HasSubstr("could mean 1.25 or 1250"));
  EXPECT_THAT(table("a,b\n\"x,1\ny,2\n\"z\",3\n"), AllOf(HasSubstr("t.csv:2"), HasSubstr("quote")));
  EXPECT_THAT(table("a,b\nx,1.5\ny,2\nTotal:,3.5\n"), AllOf(HasSubstr("t.csv:4"), HasSubstr("is the total")));
  EXPECT_THAT(table("a,a\n1,2\n"), HasSubstr("two columns are named"));
  EXPECT_THAT(table("a,,c\n1,2,3\n"), HasSubstr("column 2 has values but no name"));
  EXPECT_THAT(table("Staff\n\nname\nann\n"), HasSubstr("title or the header"));
  EXPECT_THAT(table("\n"), HasSubstr("no header"));
  EXPECT_THAT(table("a,b\ncr\xE8me,1\n"), AllOf(HasSubstr("t.csv:2:3"), HasSubstr("UTF-8")));
  EXPECT_THAT(table(std::string_view("a\0,\0b\0", 6)), HasSubstr("UTF-8"));
}

TEST(Json, NumbersAreExactAndKeysKeepTheirOrder) {
  EXPECT_EQ(
      json(R"({"z": [0.1, 1e2, -3, 9007199254740993], "a": {"t": true, "n": null, "s": "\u00e9"}, "e": {}})"),
      R"({"z": [0.1, 100, -3, 9007199254740993], "a": {"t": true, "n": none, "s": "é"}, "e": {}})");
  EXPECT_EQ(json("[18446744073709551615, -9223372036854775808, 1.25e-20]"),
            "[18446744073709551615, -9223372036854775808, 0.0000000000000000000125]");
  EXPECT_EQ(json(R"([{"a": 1}, {"a": 2}, {"b": 3}])"), R"([{"a": 1}, {"a": 2}, {"b": 3}])");
}

TEST(Json, ErrorsNameThePlace) {
  EXPECT_THAT(json("{\"a\": 1,\n \"b\": [1, 2,]}"),
              AllOf(HasSubstr("t.json:2:13"), HasSubstr("not valid JSON")));
  EXPECT_THAT(json("[\n1e-999999]"), AllOf(HasSubstr("t.json:2:"), HasSubstr("too many digits")));
  EXPECT_THAT(json("[1e999]"), HasSubstr("t.json:1:"));
  EXPECT_THAT(json(R"({"a": 1, "a": 2})"), HasSubstr("twice"));
  EXPECT_THAT(json(std::string(100'000, '[')), HasSubstr("nested too deeply"));
  EXPECT_THAT(json(""), HasSubstr("not valid JSON"));
}

TEST(TextFile, LineEndsAreUnified) {
  EXPECT_EQ(loaded("t.txt",
                   "\xEF\xBB\xBF"
                   "a\r\nb\rc\n"),
            R"("a\nb\nc\n")");
  EXPECT_THROW(read_text_file(testing::TempDir()), Error);
  EXPECT_THROW(read_text_file(testing::TempDir() + "no such file"), Error);
}

}  // namespace
}  // namespace btlang
