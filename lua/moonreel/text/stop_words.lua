-- Function words, by language. An apostrophe splits a word, so the lists hold the pieces.
return {
  en = [[a about above across after again against all almost along already also although always am
    among an and another any anyone anything are aren around as at be became because become been
    before being below besides between both but by can cannot could couldn d did didn do does doesn
    doing don done down during each either else enough er etc even ever every few for from further
    had hadn has hasn have haven having he her here hers herself him himself his how however i if
    in into is isn it its itself just least less ll m many may me might more most much must my
    myself neither never no nor not nothing now of off often oh on once one only onto or other
    others otherwise our ours ourselves out over own per perhaps please quite rather re really s
    same several shall she should shouldn since so some someone something such t than that the
    their theirs them themselves then there therefore these they this those though through thus to
    together too toward towards uh um under until up upon us use used using ve very via was wasn we
    were weren what whatever when where whereas whether which while who whom whose why will with
    within without would wouldn yeah yes yet you your yours yourself yourselves]],

  nl = [[aan al alle alles als altijd ander andere ben bent bij daar dan dat de der deze die dit doch
    doen door dus een eens eh elk elke en er even geen geweest haar had hadden heb hebben hebt heeft
    hem hen het hier hij hoe hun iemand iets ik in is ja je jij jou jouw jullie kan kon kunnen maar
    me meer men met mij mijn moet moeten n na naar nee niet niets nog nou nu of om omdat onder ons
    onze ook op over reeds s t te tegen toch toen tot tussen u uh uit uw van veel voor waar want
    waren was wat we wel welke werd werden wie wij wil worden wordt zal ze zei zelf zich zij zijn zo
    zoals zonder zou zouden zullen]],

  de = [[aber alle als also am an auch auf aus bei bin bis bist da dann das dass dem den denn der des
    dich die diese dieser dieses dir doch du durch ein eine einem einen einer eines er es für gegen
    habe haben hat hatte hier ich ihm ihn ihr ihre im in ist ja kann kein keine man mein meine mich
    mir mit nach nicht noch nun nur ob oder ohne schon sehr sein seine sich sie sind so über um und
    uns unter vom von vor war waren was weil wenn wer werden wie wir wird wo wurde zu zum zur]],

  fr = [[à ai au aussi aux avait avec avoir c ça ce cela ces cet cette comme d dans de des donc du
    elle elles en est et était être eu eux il ils j je l la là le les leur leurs lui m ma mais me
    même mes moi mon n ne nos notre nous on ont ou où par pas plus pour qu que qui s sa sans se ses
    si son sont suis sur t ta te tes toi ton tout très tu un une vos votre vous y]],

  es = [[a al algo como con cuando de del desde donde e el él ella ellas ellos en entre era es esa ese
    eso esta está están este esto fue ha han hasta hay la las le les lo los más me mi muy ni no nos
    o para pero por porque que qué quien se ser si sí sin sobre son su sus también te todo todos tu
    un una unas uno unos y ya yo]],
}
