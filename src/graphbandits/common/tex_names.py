"""The symbols of Matplotlib's maths, and the characters, that pdfLaTeX can set.

tests/test_latex.py compiles every one of them.
"""

PLAIN = """
Delta Downarrow Gamma Im Lambda Leftarrow Leftrightarrow Longleftarrow Longleftrightarrow
Longrightarrow Omega P Phi Pi Pr Psi Re Rightarrow S Sigma Theta Uparrow Updownarrow Upsilon Vert
Xi acute aleph alpha amalg angle approx arccos arcsin arctan arg ast asymp backslash bar beta
bigcap bigcirc bigcup bigodot bigoplus bigotimes bigsqcup bigtriangledown bigtriangleup biguplus
bigvee bigwedge bot bowtie breve bullet cap cdot cdotp cdots check chi circ clubsuit colon cong
coprod copyright cos cosh cot coth csc cup dag dagger dashv ddag ddagger ddot ddots deg delta det
diamond diamondsuit dim div dot doteq dots downarrow ell emptyset enspace epsilon equiv eta exists
exp flat forall frown gamma gcd geq gg grave hat hbar heartsuit hom hookleftarrow hookrightarrow
imath in inf infty int iota jmath kappa ker lambda langle lbrace lbrack lceil ldots leftarrow
leftharpoondown leftharpoonup leftrightarrow leq lfloor lg lgroup lim liminf limsup ll ln log
longleftarrow longleftrightarrow longmapsto longrightarrow lq mapsto mathring max mid min models
mp mu nabla natural ne nearrow neg neq ni not notin nu nwarrow odot oint omega ominus oplus oslash
otimes overleftarrow overrightarrow parallel partial perp phi pi pm prec preceq prime prod propto
psi qquad quad rangle rbrace rbrack rceil rfloor rgroup rho rightarrow rightharpoondown
rightharpoonup rightleftharpoons rq searrow sec setminus sharp sigma sim simeq sin sinh slash
smile spadesuit sqcap sqcup sqsubseteq sqsupseteq star subset subseteq succ succeq sum sup supset
supseteq swarrow tan tanh tau theta thickspace thinspace tilde times to top triangle triangleleft
triangleright uparrow updownarrow uplus upsilon varepsilon varphi varpi varrho varsigma
vartheta vdash vdots vec vee vert wedge widehat widetilde wp wr xi zeta
""".split()  # noqa: SIM905

AMS = """
Bumpeq Cap Cup Doteq Finv Game Join Lleftarrow Lsh Rrightarrow Rsh Subset Supset Vdash Vvdash
approxeq backepsilon backprime backsim backsimeq barwedge because beth between bigstar blacksquare
blacktriangle blacktriangledown blacktriangleleft blacktriangleright boxdot boxminus boxplus
boxtimes bumpeq checkmark circeq circlearrowleft circlearrowright circledR circledS circledast
circledcirc circleddash complement curlyeqprec curlyeqsucc curlyvee curlywedge curvearrowleft
curvearrowright daleth dashleftarrow dashrightarrow ddddot dddot digamma divideontimes doteqdot
dotplus doublebarwedge downdownarrows downharpoonleft downharpoonright eqcirc eqsim eqslantgtr
eqslantless eth fallingdotseq geqq geqslant ggg gimel gnapprox gneqq gnsim gtrapprox gtrdot
gtreqless gtreqqless gtrless gtrsim hslash iiiint iiint iint intercal leadsto leftarrowtail
leftleftarrows leftrightarrows leftrightharpoons leftrightsquigarrow leftthreetimes leqq leqslant
lessapprox lessdot lesseqgtr lesseqqgtr lessgtr lesssim lhd llcorner lll lnapprox lneqq lnsim
looparrowleft looparrowright lrcorner ltimes maltese measuredangle mho multimap nLeftarrow
nLeftrightarrow nRightarrow nVDash nVdash ncong nexists ngeq ngtr nleftarrow nleftrightarrow nleq
nless nmid nparallel nprec nrightarrow nsim nsubseteq nsucc nsupseteq ntriangleleft
ntrianglelefteq ntriangleright ntrianglerighteq nvDash nvdash overleftrightarrow pitchfork
precapprox preccurlyeq precnapprox precnsim precsim rhd rightarrowtail rightleftarrows
rightrightarrows rightsquigarrow rightthreetimes risingdotseq rtimes smallsetminus sphericalangle
sqsubset sqsupset subseteqq subsetneq subsetneqq succapprox succcurlyeq succnapprox succnsim
succsim supseteqq supsetneq supsetneqq therefore triangledown trianglelefteq triangleq
trianglerighteq twoheadleftarrow twoheadrightarrow ulcorner unlhd unrhd upharpoonleft
upharpoonright upuparrows urcorner vDash varkappa varnothing varpropto vartriangle vartriangleleft
vartriangleright veebar yen
""".split()  # noqa: SIM905

LETTERS = """
¡¢£¤¥¦§¨©ª¬®¯°±²³´µ¶·¸¹º¼½¾¿ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖ×ØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõö÷øùúûüýÿĀāĂăĆćĈĉĊċ
ČčĎďĒēĔĕĖėĚěĜĝĞğĠġĢģĤĥĨĩĪīĬĭİıĲĳĴĵĶķĹĺĻļĽľŁłŃńŅņŇňŌōŎŏŐőŒœŔŕŖŗŘřŚśŜŝŞşŠšŢţŤťŨũŪūŬŭŮůŰűŴŵŶŷŸŹźŻżŽžƒ
ǄǅǆǇǈǉǊǋǌǍǎǏǐǑǒǓǔǢǣǦǧǨǩǰǴǵȘșȚțȲȳȷ‐‑‒–—―‖‘’“”†‡•…‰‱※‽€™№
""".replace("\n", "")

T1_LETTERS = "«»ÐÞðþĄąĐđĘęĮįŊŋŲųǪǫ‚„‹›"
